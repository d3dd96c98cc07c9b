import { Button, Group, NativeSelect } from "@mantine/core";
import { IconArrowBackUp, IconArrowRight, IconHistory } from "@tabler/icons-react";
import type { Revision } from "../../../contract/operations.ts";
import type { ObjectProps } from "../../kinds/kind-view.ts";
import { useSearch, useSetSearch } from "../../navigation/use-search.ts";
import { PageBody, Section, SectionNote } from "../../ui/page.tsx";
import { Loading, ProblemState, StaleNotice, State } from "../../ui/states.tsx";
import { useRollbackAccess } from "../actions.tsx";
import { DialogButton } from "../dialog-button.tsx";
import { RevisionsTable } from "./revisions-table.tsx";
import RollbackDialog from "./rollback-dialog.tsx";
import { TemplateDiff } from "./template-diff.tsx";
import { canRollBackTo, useRevisions } from "./use-revisions.ts";

export default function RevisionsTab(props: ObjectProps) {
  const { data, problem } = useRevisions(props, { templates: true });
  const access = useRollbackAccess(props);
  const search = useSearch();
  const setSearch = useSetSearch();
  if (!data) return problem ? <ProblemState problem={problem} what="its revisions" /> : <Loading />;

  const { revisions, total } = data;
  const numbered = (text: string | undefined) => revisions.find(({ revision }) => String(revision) === text);
  const before = (later: Revision) => revisions[revisions.indexOf(later) + 1];
  const to = numbered(search.to) ?? revisions[0];
  if (!to) {
    return (
      <State icon={IconHistory} title="No revisions yet">
        <p>The first will appear once the controller has seen this {props.kind.kind}.</p>
      </State>
    );
  }
  const from = numbered(search.from) ?? before(to) ?? to;
  const compare = (earlier: string | number, later: string | number) =>
    setSearch({ from: `${earlier}`, to: `${later}` });
  const numbers = [...new Set(revisions.map(({ revision }) => String(revision)))];

  const cause = ({ changeCause }: Revision) =>
    changeCause ? <span title={changeCause}>{changeCause}</span> : <span className="muted">Not recorded</span>;
  const actions = (kept: Revision) => {
    const earlier = before(kept);
    return (
      <Group gap={6} wrap="nowrap">
        {earlier && (
          <Button
            aria-pressed={kept === to && earlier === from}
            onClick={() => compare(earlier.revision, kept.revision)}
          >
            Changes
          </Button>
        )}
        {canRollBackTo(kept) && (
          <DialogButton icon={IconArrowBackUp} label="Roll back" access={access}>
            {(onClose) => <RollbackDialog {...props} revision={kept.revision} onClose={onClose} />}
          </DialogButton>
        )}
      </Group>
    );
  };

  return (
    <>
      <StaleNotice problem={problem} />
      <PageBody>
        <Section title="Revisions" count={total}>
          <RevisionsTable
            {...props}
            revisions={revisions}
            tag={({ current }) => (current ? "Current" : "")}
            extra={[
              ["Change cause", cause],
              ["Actions", actions],
            ]}
          />
          {total > revisions.length && <SectionNote>These are the newest {revisions.length}.</SectionNote>}
        </Section>
        {revisions.length > 1 && (
          <Section
            title="Changes to the pod template"
            aside={
              <Group gap={6} wrap="nowrap">
                <NativeSelect
                  aria-label="From revision"
                  data={numbers}
                  value={from.revision}
                  onChange={(event) => compare(event.currentTarget.value, to.revision)}
                />
                <IconArrowRight size={14} aria-hidden />
                <NativeSelect
                  aria-label="To revision"
                  data={numbers}
                  value={to.revision}
                  onChange={(event) => compare(from.revision, event.currentTarget.value)}
                />
              </Group>
            }
          >
            <TemplateDiff from={from} to={to} />
          </Section>
        )}
      </PageBody>
    </>
  );
}
