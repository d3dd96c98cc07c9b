import "./logs.css";
import { Button, TextInput } from "@mantine/core";
import { IconLogs, IconTag } from "@tabler/icons-react";
import { useState } from "react";
import { messageOf } from "../../model/errors.ts";
import { parseSelector } from "../../model/selector.ts";
import { ListLink } from "../navigation/links.tsx";
import { useNamespaces, useSearch, useSetSearch } from "../navigation/use-search.ts";
import { Page } from "../ui/page.tsx";
import { State } from "../ui/states.tsx";
import { MergedLogs } from "./merged-logs.tsx";

export function SelectorLogsPage() {
  const { labels = "" } = useSearch();
  const namespaces = useNamespaces();
  const chosen = labels.trim() !== "" || namespaces !== undefined;
  return (
    <Page
      title="Merged logs"
      details={<SelectorForm key={labels} labels={labels} />}
      actions={
        chosen && (
          <ListLink resource="pods" search={{ labels }} className="link">
            List these pods
          </ListLink>
        )
      }
    >
      {chosen ? (
        <MergedLogs name="pods" selection={{ namespaces, labelSelector: labels }} />
      ) : (
        <State icon={IconLogs} title="Choose the pods to follow">
          <p>
            Type a label selector, such as <code>app=web</code>, or choose a namespace. The logs of all the pods that
            match are merged by time, and new pods join by themselves.
          </p>
        </State>
      )}
    </Page>
  );
}

/** Applied on Enter and not on each key, since every selector opens a stream for each of its containers. */
function SelectorForm({ labels }: { labels: string }) {
  const setSearch = useSetSearch();
  const [draft, setDraft] = useState(labels);
  const [fault, setFault] = useState<string>();

  function apply() {
    try {
      parseSelector(draft);
      setSearch({ labels: draft.trim(), container: undefined });
    } catch (error) {
      setFault(messageOf(error));
    }
  }

  return (
    <form
      className="log-selector"
      onSubmit={(event) => {
        event.preventDefault();
        apply();
      }}
    >
      <TextInput
        aria-label="Label selector"
        placeholder="Labels: app=web"
        leftSection={<IconTag size={14} aria-hidden />}
        maxLength={4096}
        value={draft}
        error={fault}
        onChange={(event) => {
          setDraft(event.currentTarget.value);
          setFault(undefined);
        }}
      />
      <Button type="submit">Show logs</Button>
    </form>
  );
}
