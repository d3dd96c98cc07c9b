export { PageNotFound as SelectorLogsPage } from "../ui/states.tsx";
