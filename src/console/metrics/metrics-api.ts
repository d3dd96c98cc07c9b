import pLimit from "p-limit";
import type { ScopedRows } from "../../cache/scoped-rows.ts";
import { resourcePath } from "../../kube/paths.ts";
import { messageOf, notFound, StatusError } from "../../model/errors.ts";
import type { Kind } from "../../model/kind.ts";
import { readApiSamples } from "../../model/metrics/api-samples.ts";
import { sentence, type Round } from "./round.ts";
import type { Sampling, Track } from "./track.ts";

const GROUP = "metrics.k8s.io";
const LIMITS = { maxBytes: 64 * 2 ** 20, timeoutMs: 20_000 };
/** metrics-server does not page, so past this many pods one answer would be too large to parse in one go. */
const MAX_PODS_IN_ONE_REQUEST = 20_000;
const MAX_NAMESPACES_PER_ROUND = 500;
const MAX_CONCURRENT_REQUESTS = 4;
/** Past this many objects or requests, rounds are four times as far apart. */
const LARGE = { objects: 5000, requests: 50 };

/** Samples a track from `metrics.k8s.io`. Throws when that gives nothing at all. */
export async function sampleMetricsApi(round: Round, track: Track): Promise<Sampling> {
  const kind = await findKind(round, track);
  const asked = track.namespaces.newestFirst();
  const allowed = (await round.scope(kind, asked)).namespaces;
  const rows = await round.rows(track.subject, asked);
  const all = rows.all();
  const found = { state: "sampling", source: GROUP, kind } as const;

  if (allowed === "all" && rows.scope.clusterWide && (!kind.namespaced || all.length <= MAX_PODS_IN_ONE_REQUEST)) {
    await fetchInto(round, track, kind, rows);
    return { ...found, covers: () => true, gaps: [], rest: all.length > LARGE.objects ? 4 : 1 };
  }

  const { namespaces: visible } = rows.scope;
  const inUse = visible === "all" ? all.map(({ namespace }) => namespace) : [...visible];
  const candidates = new Set(inUse.filter((namespace) => allowed === "all" || allowed.has(namespace)));
  const namespaces = track.namespaces.choose(candidates, MAX_NAMESPACES_PER_ROUND);
  const failures = new Map<string, unknown>();
  await pLimit(MAX_CONCURRENT_REQUESTS).map(namespaces, (namespace) =>
    fetchInto(round, track, kind, rows, namespace).catch((error: unknown) => void failures.set(namespace, error)),
  );
  const [failure] = failures.values();
  if (failures.size > 0 && failures.size === namespaces.length) throw failure;

  const heard = new Set(namespaces.filter((namespace) => !failures.has(namespace)));
  const gaps = [];
  if (namespaces.length < candidates.size) {
    gaps.push(`Only ${namespaces.length} of ${candidates.size} namespaces are read, those last looked at first.`);
  }
  if (failures.size > 0) {
    gaps.push(`${failures.size} of ${namespaces.length} namespaces gave no answer: ${sentence(messageOf(failure))}`);
  }
  const rest = all.length > LARGE.objects || namespaces.length > LARGE.requests ? 4 : 1;
  return { ...found, namespaces, covers: ({ namespace }) => heard.has(namespace), gaps, rest };
}

/** From what discovery knows already: asking it for a kind that it lacks would have it look again at every round. */
async function findKind(round: Round, { subject }: Track): Promise<Kind> {
  const { kinds, unavailable } = await round.cluster.discovery.catalog();
  const kind = kinds.find(({ group, plural }) => group === GROUP && plural === subject);
  if (kind) return kind;
  const broken = unavailable.find(({ groupVersion }) => groupVersion.startsWith(`${GROUP}/`));
  throw broken
    ? new StatusError(503, "ServiceUnavailable", broken.message)
    : notFound("The cluster does not serve it; metrics-server would.");
}

async function fetchInto(round: Round, track: Track, kind: Kind, rows: ScopedRows, within?: string): Promise<void> {
  const text = await round.fetchText({ path: resourcePath(kind, { namespace: within }) }, LIMITS);
  for (const { namespace, name, sample } of readApiSamples(JSON.parse(text))) {
    const row = rows.get(namespace, name);
    if (row) track.record(row, sample);
  }
}
