import "./logs.css";
import { ActionIcon, NativeSelect } from "@mantine/core";
import { IconChevronDown, IconChevronUp, IconSearch } from "@tabler/icons-react";
import { useMemo, useState, type ReactNode } from "react";
import type { Live } from "../api/use-live.ts";
import { useSearch, useSetSearch, useSwitch } from "../navigation/use-search.ts";
import { FilterInput, Toggle } from "../ui/controls.tsx";
import { Loading, ProblemState, StaleNotice } from "../ui/states.tsx";
import { matcherOf, type HeldLine, type LogBuffer } from "./log-buffer.ts";
import { LogLines } from "./log-lines.tsx";
import { searchPattern } from "./log-text.ts";
import { parseSince } from "./use-log.ts";

const NO_LINES: HeldLine[] = [];
const SINCE_CHOICES = ["1m", "5m", "15m", "1h", "6h", "24h"];

export const count = (n: number, noun: string) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

interface LogViewerProps {
  log: Live<LogBuffer>;
  /** Changes when the lines come from elsewhere, such as another container. */
  source: string;
  /** How many lines of the past were asked for. */
  tailLines: number;
  sourceControls: ReactNode;
  actions: ReactNode;
  notices?: ReactNode;
}

/** A stream of lines with search, wherever they come from. */
export function LogViewer({ log, source, tailLines, sourceControls, actions, notices }: LogViewerProps) {
  const { search = "", since: askedSince = "" } = useSearch();
  const since = parseSince(askedSince) ? askedSince : "";
  const setSearch = useSetSearch();
  const [wrap, setWrap] = useSwitch("wrap", true);
  const [timestamps, setTimestamps] = useSwitch("timestamps");
  const [onlyMatches, setOnlyMatches] = useSwitch("onlyMatches");
  const [readableJson, setReadableJson] = useSwitch("readableJson", true);

  // Not following holds the lines still, so that what is being read is neither moved nor dropped.
  const [pause, setPause] = useState<{ source: string; buffer: LogBuffer; matchId?: number }>();
  if (pause && (pause.source !== source || !log.data)) setPause(undefined);
  const hold = (matchId?: number) => log.data && setPause({ source, buffer: pause?.buffer ?? log.data, matchId });
  const buffer = pause?.buffer ?? log.data;

  const held = buffer?.lines ?? NO_LINES;
  const pattern = useMemo(() => searchPattern(search), [search]);
  const matches = useMemo(() => {
    const matcher = matcherOf(pattern, readableJson);
    return matcher ? held.filter(matcher) : [];
  }, [held, pattern, readableJson]);
  const lines = pattern && onlyMatches ? matches : held;
  const matchIndex = matches.findIndex((line) => line.id === pause?.matchId);
  const match = matches[matchIndex];
  const step = (by: 1 | -1) => {
    const next = matches.at(match ? (matchIndex + by) % matches.length : by === 1 ? 0 : -1);
    if (next) hold(next.id);
  };

  return (
    <>
      <div className="toolbar">
        {sourceControls}
        <NativeSelect
          aria-label="Since"
          value={since}
          data={[...new Set(["", ...SINCE_CHOICES, since])].map((value) => ({
            value,
            label: value ? `Last ${value}` : "Latest lines",
          }))}
          onChange={(event) => setSearch({ since: event.currentTarget.value })}
        />
        <FilterInput
          primary
          className="toolbar-field"
          name="Search the log"
          icon={IconSearch}
          maxLength={256}
          value={search}
          onChange={(text) => setSearch({ search: text })}
          onKeyDown={(event) => event.key === "Enter" && step(event.shiftKey ? -1 : 1)}
        />
        {pattern && (
          <>
            <span className="muted" role="status">
              {match && `${matchIndex + 1} of `}
              {count(matches.length, "line")}
            </span>
            <ActionIcon.Group>
              <ActionIcon aria-label="Earlier match" onClick={() => step(-1)}>
                <IconChevronUp size={15} />
              </ActionIcon>
              <ActionIcon aria-label="Later match" onClick={() => step(1)}>
                <IconChevronDown size={15} />
              </ActionIcon>
            </ActionIcon.Group>
            <Toggle on={onlyMatches} onChange={setOnlyMatches}>
              Only matches
            </Toggle>
          </>
        )}
        <span className="toolbar-gap" />
        {buffer?.hasJson && (
          <Toggle on={readableJson} onChange={setReadableJson}>
            Readable JSON
          </Toggle>
        )}
        <Toggle on={!pause} onChange={(on) => (on ? setPause(undefined) : hold())}>
          Follow
        </Toggle>
        <Toggle on={wrap} onChange={setWrap}>
          Wrap
        </Toggle>
        <Toggle on={timestamps} onChange={setTimestamps}>
          Timestamps
        </Toggle>
        {actions}
      </div>
      {log.data && buffer ? (
        <>
          <StaleNotice problem={log.problem} />
          {notices}
          <LogLines
            // Measured heights hold for one stream in one layout.
            key={`${source} ${buffer.generation} ${wrap} ${timestamps} ${readableJson}`}
            lines={lines}
            pattern={pattern}
            current={match && lines.indexOf(match)}
            wrap={wrap}
            timestamps={timestamps}
            readableJson={readableJson}
            empty={
              held.length > 0
                ? "No line matches."
                : buffer.state === "waiting"
                  ? buffer.note
                  : `Nothing has been written ${since ? `in the last ${since}` : "to this log"}.`
            }
            following={!pause}
            onScrollAway={() => hold()}
          />
          <Footer shown={buffer} latest={log.data} tailLines={tailLines} stale={log.problem !== undefined} />
        </>
      ) : log.problem ? (
        <ProblemState problem={log.problem} what="this log" />
      ) : (
        <Loading />
      )}
    </>
  );
}

function Footer(props: { shown: LogBuffer; latest: LogBuffer; tailLines: number; stale: boolean }) {
  const { shown, latest, tailLines, stale } = props;
  const received = (buffer: LogBuffer) => buffer.dropped + buffer.lines.length;
  const unseen = latest.generation === shown.generation ? received(latest) - received(shown) : latest.lines.length;
  const state = { streaming: "Streaming.", waiting: "Waiting.", ended: "End of the log." }[latest.state];
  const followed = latest.merged?.streams.filter((stream) => stream.state !== "ended" && !stream.problem).length ?? 0;
  return (
    <div className="log-footer">
      <span role="status">{stale ? "Interrupted." : `${state} ${latest.note}`}</span>
      {unseen > 0 && <strong>{count(unseen, "new line")}: turn Follow on to see them.</strong>}
      <span className="push-right">
        {shown.lines.length === 0 ? "No lines" : count(shown.lines.length, "line")}
        {shown.dropped > 0 && `; ${count(shown.dropped, "older line")} dropped`}
        {latest.merged
          ? `. ${count(latest.merged.pods, "pod")}; following ${count(followed, "container")}, of at most ${latest.merged.maxStreams}.`
          : (shown.dropped > 0 || shown.lines.length >= tailLines) && ". Download has the whole log."}
      </span>
    </div>
  );
}
