import "./deploy.css";
import { useState } from "react";
import { useCluster } from "../cluster/cluster-context.ts";
import { useNamespaces, useSearch, useSetSearch } from "../navigation/use-search.ts";
import { Toggle } from "../ui/controls.tsx";
import { Page } from "../ui/page.tsx";
import { Loading } from "../ui/states.tsx";
import { AppForm } from "./app-form.tsx";
import { FileForm } from "./file-form.tsx";
import { useKeptDraft } from "./kept-drafts.ts";

export function DeployPage() {
  const fromFile = useSearch().tab === "file";
  const setSearch = useSetSearch();
  const scope = useNamespaces()?.[0];
  const defaultNamespace = useCluster().info?.defaultNamespace;

  // Unlike other pages' state, none of this is in the address: variables and manifests often hold secrets.
  const [draft, setDraft] = useKeptDraft();
  const [content, setContent] = useState("");
  const [picked, setPicked] = useState<{ namespace: string; inScope: string | undefined }>();
  const namespace = (picked && picked.inScope === scope ? picked.namespace : undefined) ?? scope ?? defaultNamespace;

  // A pull secret belongs to its namespace.
  const [secretsNamespace, setSecretsNamespace] = useState(draft.imagePullSecret ? undefined : namespace);
  if (namespace !== undefined && namespace !== secretsNamespace) {
    setSecretsNamespace(namespace);
    setDraft({ ...draft, imagePullSecret: "" });
  }

  const onNamespace = (name: string) => setPicked({ namespace: name, inScope: scope });
  return (
    <Page
      title="Deploy"
      actions={
        <>
          <Toggle on={!fromFile} onChange={() => setSearch({ tab: undefined })}>
            From a form
          </Toggle>
          <Toggle on={fromFile} onChange={() => setSearch({ tab: "file" })}>
            From a file
          </Toggle>
        </>
      }
    >
      {namespace === undefined ? (
        <Loading />
      ) : fromFile ? (
        <FileForm namespace={namespace} onNamespace={onNamespace} content={content} onChange={setContent} />
      ) : (
        <AppForm
          namespace={namespace}
          onNamespace={onNamespace}
          draft={draft}
          onChange={(change) => setDraft((now) => ({ ...now, ...change }))}
        />
      )}
    </Page>
  );
}
