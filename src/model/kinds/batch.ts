import { findCondition } from "../health/conditions.ts";
import { failing, ok, progressing } from "../health/verdict.ts";
import type { CronJob, Job } from "../object.ts";
import { templateFacts, type WorkloadFacts } from "../workloads/facts.ts";
import type { KindProfile } from "./profile.ts";

export const jobProfile: KindProfile<Job, WorkloadFacts> = {
  resource: "jobs.batch",
  health(job) {
    const failure = findCondition(job, "Failed", "True") ?? findCondition(job, "FailureTarget", "True");
    if (failure) return failing(failure.reason || "Failed", failure.message);
    if (findCondition(job, "Complete", "True")) return ok("Complete");
    return job.spec?.suspend ? ok("Suspended") : progressing("Running");
  },
  instant: ({ status }, column) => (column === "Duration" && !status?.completionTime ? status?.startTime : undefined),
  facts: ({ spec, status }) => ({
    current: status?.active ?? 0,
    desired: spec?.completions ?? 1,
    ...templateFacts(spec?.template, spec?.selector?.matchLabels),
  }),
  owns: ["pods"],
};

export const cronJobProfile: KindProfile<CronJob, WorkloadFacts> = {
  resource: "cronjobs.batch",
  health({ spec, status }) {
    if (spec?.suspend) return ok("Suspended");
    const { active = [], lastScheduleTime, lastSuccessfulTime = "" } = status ?? {};
    if (active.length > 0 || !lastScheduleTime || lastSuccessfulTime >= lastScheduleTime) return ok();
    return failing("Last run failed", `The run scheduled for ${lastScheduleTime} did not succeed.`);
  },
  instant: ({ status }, column) => (column === "Last Schedule" ? status?.lastScheduleTime : undefined),
  facts({ spec, status }) {
    const running = status?.active?.length ?? 0;
    return { current: running, desired: running, ...templateFacts(spec?.jobTemplate.spec?.template) };
  },
  owns: ["jobs.batch"],
};
