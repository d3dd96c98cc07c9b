import { Textarea } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { DeployedFile } from "../../contract/deploy.ts";
import { FILE_TOO_LARGE, MAX_FILE_BYTES } from "../../model/deploy/limits.ts";
import { postJson } from "../api/http.ts";
import { useCluster } from "../cluster/cluster-context.ts";
import { ObjectLink } from "../navigation/links.tsx";
import { Place } from "../operations/dialog.tsx";
import { HealthLabel } from "../ui/health.tsx";
import { Section } from "../ui/page.tsx";
import { Notice } from "../ui/states.tsx";
import { namespaceFault } from "./draft.ts";
import { ChooseFile, DeployBar, FormSection } from "./fields.tsx";
import { NamespaceField, type NamespaceChoice } from "./namespace-field.tsx";

const READ_ONLY = { allowed: false, reason: "This console was started with --read-only." };

interface FileFormProps extends NamespaceChoice {
  content: string;
  onChange: (content: string) => void;
}

export function FileForm({ content, onChange, namespace, onNamespace }: FileFormProps) {
  const { name: cluster, session } = useCluster();
  const [fault, setFault] = useState<string>();
  const deployment = useMutation({
    mutationFn: () => postJson<DeployedFile>("/api/v1/appdeploymentfromfile", { cluster }, { content, namespace }),
    gcTime: 0,
  });
  function edit(text: string) {
    onChange(text);
    setFault(undefined);
  }
  function submit() {
    if (session.readOnly || deployment.isPending || namespaceFault(namespace)) return;
    if (content.trim() === "") setFault("Paste a manifest, or choose a file.");
    else if (new Blob([content]).size > MAX_FILE_BYTES) setFault(FILE_TOO_LARGE);
    else deployment.mutate();
  }

  return (
    <form
      className="deploy"
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      <div className="deploy-body">
        <div className="deploy-fields">
          <FormSection
            title="File"
            hint="Each object is created in order, as by kubectl create. One that exists already is left as it is."
          >
            <NamespaceField namespace={namespace} onNamespace={onNamespace} />
            <Textarea
              size="xs"
              label="YAML or JSON"
              rows={20}
              resize="vertical"
              wrap="off"
              spellCheck={false}
              autoComplete="off"
              classNames={{ input: "deploy-code" }}
              value={content}
              error={fault}
              onChange={(event) => edit(event.currentTarget.value)}
            />
            <div>
              <ChooseFile maxBytes={MAX_FILE_BYTES} onText={edit} onFault={setFault} />
            </div>
          </FormSection>
        </div>
        {deployment.data && <Results {...deployment.data} />}
      </div>
      <DeployBar
        access={session.readOnly ? READ_ONLY : undefined}
        pending={deployment.isPending}
        failure={
          deployment.error && (
            <Notice tone="error">
              <strong>It was not deployed.</strong> {deployment.error.message}
            </Notice>
          )
        }
      >
        Objects that name no namespace go to <Place namespace={namespace} />.
      </DeployBar>
    </form>
  );
}

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });

function Results({ results, warnings }: DeployedFile) {
  const created = results.filter(({ problem }) => !problem).length;
  return (
    <div className="deploy-results" ref={reveal}>
      <Section title="Results" aside={<span role="status">{`${created} of ${results.length} created`}</span>}>
        <ul className="rows">
          {results.map(({ line, resource, kind, namespace, name, problem }, index) => (
            <li key={index}>
              <HealthLabel health={problem ? "failing" : "ok"} text={problem ? "Failed" : "Created"} />
              <div>
                <span className="muted">{kind} </span>
                {problem || !name ? (
                  name
                ) : (
                  <ObjectLink className="link" resource={resource} namespace={namespace} name={name} />
                )}
                {namespace && <span className="muted"> in {namespace}</span>}
                {problem && (
                  <p>
                    Line {line}: {problem.message}
                  </p>
                )}
              </div>
            </li>
          ))}
        </ul>
        {warnings.map((warning, index) => (
          <Notice key={index} tone="warning">
            {warning}
          </Notice>
        ))}
      </Section>
    </div>
  );
}
