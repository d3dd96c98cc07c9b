export { PageNotFound as WorkloadsPage } from "../ui/states.tsx";
