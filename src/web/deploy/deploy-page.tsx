export { PageNotFound as DeployPage } from "../ui/states.tsx";
