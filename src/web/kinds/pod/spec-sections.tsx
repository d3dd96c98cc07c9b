import type { Pod, PodSpec } from "../../../model/object.ts";
import { ListLink } from "../../navigation/links.tsx";
import { Ago } from "../../ui/elapsed.tsx";
import { lines } from "../../ui/folding.tsx";
import { Facts, Section, type Fact } from "../../ui/page.tsx";
import { fieldsOf, volumeSource } from "../fields.ts";
import type { ObjectProps } from "../kind-view.ts";
import { fieldValue, fieldLines, linkTo } from "../references.tsx";
import { affinityLines, amountsText, pairs, seconds, spreadText, tolerationText } from "../spec-text.ts";

export default function PodSpecPanels({ address: { namespace }, object }: ObjectProps) {
  const { spec, status } = object as Pod;
  if (!spec) return null;
  const ips = status?.podIPs?.map(({ ip }) => ip) ?? [];
  const observed: Fact[] = [
    ["Started", status?.startTime && <Ago time={status.startTime} />],
    ["Node's IP", status?.hostIP],
    ["IPs", ips.length > 1 && ips.join(", ")],
    ["QoS class", status?.qosClass],
  ];
  return <SpecSections spec={spec} namespace={namespace} observed={observed} />;
}

interface SpecSectionsProps {
  spec: PodSpec;
  namespace: string | undefined;
  /** What a pod's status adds. */
  observed?: Fact[];
}

/** All of a pod's spec, or a template's, but its containers. */
export function SpecSections({ spec, namespace, observed = [] }: SpecSectionsProps) {
  return (
    <>
      {spec.volumes && <Volumes volumes={spec.volumes} namespace={namespace} />}
      <Section title="Scheduling and runtime">
        <Facts facts={[...observed, ...schedulingFacts(spec), ...runtimeFacts(spec, namespace)]} />
      </Section>
    </>
  );
}

/** Of a projected volume's many settings, these say what it holds. */
const PROJECTED = /^sources\.(\w+\.name|serviceAccountToken\.(audience|expirationSeconds)|downwardAPI\.items\.path)$/;

function Volumes({ volumes, namespace }: { volumes: NonNullable<PodSpec["volumes"]>; namespace: string | undefined }) {
  return (
    <Section title="Volumes" count={volumes.length}>
      <ul className="rows records">
        {volumes.map((volume) => {
          const { type, fields } = volumeSource(volume, namespace);
          const telling = fields.filter(({ path, text }) =>
            type === "projected" ? PROJECTED.test(path) : !(path === "defaultMode" && text === "0644"),
          );
          return (
            <li key={volume.name}>
              <span className="record-title">{volume.name}</span>
              <span className="record-fields">
                <span className="badge">{type}</span>
                {telling.map((field, index) => (
                  <span key={index}>
                    <span className="muted">{field.path.replace(/^sources\./, "")}</span> {fieldValue(field)}
                  </span>
                ))}
              </span>
            </li>
          );
        })}
      </ul>
    </Section>
  );
}

function schedulingFacts(spec: PodSpec): Fact[] {
  const nodeSelector = pairs(spec.nodeSelector).join(",");
  return [
    [
      "Node selector",
      nodeSelector && (
        <ListLink resource="nodes" search={{ labels: nodeSelector }}>
          {nodeSelector}
        </ListLink>
      ),
    ],
    ["Affinity", lines(affinityLines(spec.affinity))],
    ["Tolerations", lines(spec.tolerations?.map(tolerationText))],
    ["Spread", lines(spec.topologySpreadConstraints?.map(spreadText))],
    ["Priority class", linkTo("priorityclasses.scheduling.k8s.io", spec.priorityClassName)],
    ["Priority", spec.priority],
    ["Scheduler", spec.schedulerName !== "default-scheduler" && spec.schedulerName],
    ["Scheduling gates", spec.schedulingGates?.map(({ name }) => name).join(", ")],
    ["Pod requests", amountsText(spec.resources?.requests)],
    ["Pod limits", amountsText(spec.resources?.limits)],
    ["Overhead", amountsText(spec.overhead)],
  ];
}

function runtimeFacts(spec: PodSpec, namespace: string | undefined): Fact[] {
  const shared = [spec.hostNetwork && "network", spec.hostPID && "processes", spec.hostIPC && "IPC"];
  return [
    ["Service account", linkTo("serviceaccounts", spec.serviceAccountName || "default", namespace)],
    ["Pull secrets", lines(spec.imagePullSecrets?.map(({ name }) => linkTo("secrets", name, namespace)))],
    ["Runtime class", linkTo("runtimeclasses.node.k8s.io", spec.runtimeClassName)],
    ["Restart policy", spec.restartPolicy],
    ["Grace period", seconds(spec.terminationGracePeriodSeconds)],
    ["Deadline", seconds(spec.activeDeadlineSeconds)],
    ["Readiness gates", spec.readinessGates?.map(({ conditionType }) => conditionType).join(", ")],
    ["Shares the host's", shared.filter(Boolean).join(", ")],
    ["DNS policy", spec.dnsPolicy !== "ClusterFirst" && spec.dnsPolicy],
    ["Security", fieldLines(fieldsOf(spec.securityContext))],
  ];
}
