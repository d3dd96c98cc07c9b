import {
  IconFileText,
  IconLayoutDashboard,
  IconPlugConnected,
  IconPlus,
  IconStack2,
  type Icon,
} from "@tabler/icons-react";
import type { PagePath } from "../navigation/links.tsx";

export interface PageEntry {
  path: PagePath;
  label: string;
  icon: Icon;
  hint?: string;
}

/** The pages that belong to no kind, for the sidebar and the palette. */
export const PAGES: PageEntry[] = [
  { path: "/", label: "Overview", icon: IconLayoutDashboard },
  { path: "/workloads", label: "All workloads", icon: IconStack2 },
  { path: "/logs", label: "Merged logs", icon: IconFileText, hint: "Of a label selector" },
  { path: "/port-forwards", label: "Port forwards", icon: IconPlugConnected },
];

export const DEPLOY_PAGE: PageEntry = { path: "/deploy", label: "Deploy", icon: IconPlus, hint: "A new app" };
