import { Checkbox, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { flushSync } from "react-dom";
import { PROTOCOLS, type AppSpec, type Faults } from "../../model/deploy/app-spec.ts";
import { MAX_REFERENCE_LENGTH, MAX_TEXT_LENGTH } from "../../model/deploy/limits.ts";
import { postJson } from "../api/http.ts";
import { useAccess } from "../api/use-access.ts";
import { toObject } from "../navigation/links.tsx";
import { useClusterName, useNamespaces } from "../navigation/use-search.ts";
import { Place } from "../operations/dialog.tsx";
import { Notice } from "../ui/states.tsx";
import { draftFaults, namespaceFault, specOf, type Draft } from "./draft.ts";
import { DeployBar, FormSection, Rows } from "./fields.tsx";
import { NamespaceField, type NamespaceChoice } from "./namespace-field.tsx";
import { Preview } from "./preview.tsx";
import { PullSecretField } from "./pull-secret-field.tsx";
import { TYPING_PAUSE_MS, useNameCheck } from "./use-name-check.ts";
import { forgetDraft } from "./kept-drafts.ts";

interface AppFormProps extends NamespaceChoice {
  draft: Draft;
  onChange: (change: Partial<Draft>) => void;
}

type TextField = { [Key in keyof Draft]: Draft[Key] extends string ? Key : never }[keyof Draft];

export function AppForm(props: AppFormProps) {
  const { draft, namespace } = props;
  const spec = specOf(draft, namespace);
  const hasService = spec.portMappings.length > 0;
  const nameCheck = useNameCheck(spec.name, namespace);
  const faults = draftFaults(draft, namespace);
  if (nameCheck.taken) faults.name = `A Deployment, ReplicationController or Service in ${namespace} has this name.`;

  // A fault shows once typing has paused, and goes as soon as it is mended. A blank field is let be until the first try.
  const [tried, setTried] = useState(false);
  const [settled] = useDebouncedValue(draft, TYPING_PAUSE_MS);
  const settledFaults = draftFaults(settled, namespace);
  const isDue = (field: string) => {
    const isBlank = (field === "name" || field === "containerImage") && !(draft[field] && settled[field]);
    return tried || (field === "name" && nameCheck.taken) || (field in settledFaults && !isBlank);
  };
  const shown = Object.fromEntries(Object.entries(faults).filter(([field]) => isDue(field)));

  const access = useDeployAccess(namespace, hasService);
  const deployment = useDeployment();
  function submit(form: HTMLFormElement) {
    if (access?.allowed === false || deployment.isPending) return;
    if (Object.keys(faults).length === 0) return deployment.deploy(spec);
    flushSync(() => setTried(true));
    form.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }

  return (
    <form
      className="deploy"
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        submit(event.currentTarget);
      }}
    >
      <div className="deploy-body">
        <Fields {...props} faults={shown} nameCheckError={nameCheck.error} />
        <Preview spec={spec} />
      </div>
      <DeployBar
        access={access}
        pending={deployment.isPending}
        failure={
          deployment.error && (
            <Notice tone="error">
              <strong>It was not deployed.</strong> {deployment.error.message}
            </Notice>
          )
        }
      >
        Creates a Deployment{hasService && " and a Service"} in <Place namespace={namespace} />.
      </DeployBar>
    </form>
  );
}

function useDeployAccess(typed: string, hasService: boolean) {
  const namespace = namespaceFault(typed) ? undefined : typed;
  const deployments = useAccess({ verb: "create", resource: "deployments.apps", namespace });
  const services = useAccess({ verb: "create", resource: "services", namespace });
  if (!namespace) return undefined;
  return hasService && deployments?.allowed ? services : deployments;
}

function useDeployment() {
  const cluster = useClusterName();
  const chosen = useNamespaces();
  const navigate = useNavigate();
  const { mutate, isPending, error } = useMutation({
    mutationFn: (spec: AppSpec) => postJson("/api/v1/appdeployment", { cluster }, spec),
    gcTime: 0,
  });
  function deploy(spec: AppSpec) {
    const { name, namespace } = spec;
    // The lists that the user goes on to should show what they have just made.
    const search = chosen && !chosen.includes(namespace) ? { namespace } : undefined;
    mutate(spec, {
      onSuccess() {
        forgetDraft(cluster);
        void navigate(toObject({ resource: "deployments.apps", namespace, name }, search));
      },
    });
  }
  return { deploy, isPending, error };
}

function Fields(props: AppFormProps & { faults: Faults; nameCheckError: Error | null }) {
  const { draft, onChange, namespace, onNamespace, faults, nameCheckError } = props;
  const text = (field: TextField, maxLength = MAX_REFERENCE_LENGTH) => ({
    value: draft[field],
    error: faults[field],
    maxLength,
    onChange: (event: { currentTarget: { value: string } }) => onChange({ [field]: event.currentTarget.value }),
  });
  const flag = (field: "isExternal" | "runAsPrivileged") => ({
    size: "xs",
    checked: draft[field],
    error: faults[field],
    "aria-invalid": field in faults,
    onChange: (event: { currentTarget: { checked: boolean } }) => onChange({ [field]: event.currentTarget.checked }),
  });
  const code = { input: "deploy-code" };

  return (
    <div className="deploy-fields">
      <FormSection title="Application">
        <div className="deploy-pair" data-narrow-end>
          <TextInput
            label="Name"
            placeholder="web"
            aria-required
            description={nameCheckError && `It may be in use: ${nameCheckError.message}`}
            inputWrapperOrder={["label", "input", "description", "error"]}
            {...text("name")}
          />
          <TextInput label="Replicas" inputMode="numeric" {...text("replicas", 10)} />
        </div>
        <TextInput label="Image" placeholder="nginx:1.27" aria-required {...text("containerImage")} />
        <NamespaceField namespace={namespace} onNamespace={onNamespace} />
        {!namespaceFault(namespace) && (
          <PullSecretField
            namespace={namespace}
            value={draft.imagePullSecret}
            error={faults.imagePullSecret}
            onChange={(imagePullSecret) => onChange({ imagePullSecret })}
          />
        )}
        <TextInput label="Description" {...text("description", MAX_TEXT_LENGTH)} />
      </FormSection>

      <FormSection title="Service" hint="With a port, a Service of the same name leads to the pods' target port.">
        <Rows
          path="portMappings"
          noun="port"
          columns={[
            { field: "port", label: "Port" },
            { field: "targetPort", label: "Target port", placeholder: ({ port }) => port },
            { field: "protocol", label: "Protocol", options: PROTOCOLS },
          ]}
          blank={{ port: "", targetPort: "", protocol: "TCP" }}
          rows={draft.portMappings}
          faults={faults}
          onChange={(portMappings) => onChange({ portMappings })}
        />
        <Checkbox
          label="External"
          description="Asks the provider for a load balancer, which may be open to the internet."
          {...flag("isExternal")}
        />
      </FormSection>

      <FormSection title="Container" hint="Quotes group words. No shell is run, so pipes and wildcards need sh -c.">
        <div className="deploy-pair">
          <TextInput
            label="Command"
            placeholder="The image's own"
            classNames={code}
            {...text("containerCommand", MAX_TEXT_LENGTH)}
          />
          <TextInput label="Arguments" classNames={code} {...text("containerCommandArgs", MAX_TEXT_LENGTH)} />
          <TextInput label="CPU request" placeholder="Cores: 0.5 or 250m" {...text("cpuRequirement", 64)} />
          <TextInput label="Memory request" placeholder="64Mi or 1Gi" {...text("memoryRequirement", 64)} />
        </div>
        <Checkbox
          label="Run as privileged"
          description="The container can do anything that root on its node can."
          {...flag("runAsPrivileged")}
        />
      </FormSection>

      <FormSection title="Environment">
        <Rows
          path="variables"
          noun="variable"
          columns={[
            { field: "name", label: "Variable name" },
            { field: "value", label: "Variable value" },
          ]}
          blank={{ name: "", value: "" }}
          rows={draft.variables}
          faults={faults}
          onChange={(variables) => onChange({ variables })}
        />
      </FormSection>

      <FormSection
        title="Labels"
        hint={`They also select the pods, so no other application should have them all. With none, it is app=${draft.name.trim() || "the name"}.`}
      >
        <Rows
          path="labels"
          noun="label"
          columns={[
            { field: "key", label: "Label key" },
            { field: "value", label: "Label value" },
          ]}
          blank={draft.labels.length === 0 ? { key: "app", value: draft.name.trim() } : { key: "", value: "" }}
          rows={draft.labels}
          faults={faults}
          onChange={(labels) => onChange({ labels })}
        />
      </FormSection>
    </div>
  );
}
