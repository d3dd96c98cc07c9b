export { PageNotFound as PortForwardsPage } from "../ui/states.tsx";
