import { useVirtualizer } from "@tanstack/react-virtual";
import { memo, useCallback, useEffect, useLayoutEffect, useRef, type CSSProperties, type UIEvent } from "react";
import { jsonSpans } from "./json-line.ts";
import type { HeldLine } from "./log-buffer.ts";
import { markMatches, toSpans } from "./log-text.ts";
import { OriginLabel } from "./origin-label.tsx";

const LINE_HEIGHT = 19;
const NEAR_END_PX = 2 * LINE_HEIGHT;

interface LogLinesProps {
  lines: HeldLine[];
  pattern: RegExp | undefined;
  /** The index of the match to bring into view. */
  current: number | undefined;
  wrap: boolean;
  timestamps: boolean;
  readableJson: boolean;
  /** What to say when there are no lines. */
  empty: string;
  following: boolean;
  onScrollAway: () => void;
}

/** Draws only the lines in view. */
export function LogLines({ lines, current, wrap, empty, following, onScrollAway, ...look }: LogLinesProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  // oxlint-disable-next-line react/incompatible-library -- nothing here is memoised on the virtualizer
  const virtualizer = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => lines[index]?.id ?? index, [lines]),
    estimateSize: () => LINE_HEIGHT,
    overscan: following ? 3 : 20,
    paddingStart: 8,
    paddingEnd: 8,
    useFlushSync: false,
  });
  const items = virtualizer.getVirtualItems();
  const height = virtualizer.getTotalSize();

  // After every draw, since measuring a wrapped line moves the end.
  useLayoutEffect(() => {
    if (!following || !scroller.current) return;
    scroller.current.scrollTop = scroller.current.scrollHeight;
    lastTop.current = scroller.current.scrollTop;
  });

  useEffect(() => {
    if (current !== undefined) virtualizer.scrollToIndex(current, { align: "center" });
  }, [current, virtualizer]);

  function onScroll({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: UIEvent) {
    const movedUp = scrollTop < lastTop.current - 1;
    if (following && movedUp && scrollHeight - scrollTop - clientHeight > NEAR_END_PX) onScrollAway();
  }

  return (
    <div
      ref={scroller}
      className="log-lines"
      role="log"
      aria-label="Log lines"
      aria-live="off"
      tabIndex={0}
      style={originWidths(lines, items)}
      data-wrap={wrap || undefined}
      onScrollCapture={onScroll}
      // While lines pour in, the next draw would undo a small scroll before it was seen.
      onWheel={(event) => following && event.deltaY < 0 && event.currentTarget.scrollTop > 0 && onScrollAway()}
    >
      {lines.length === 0 && <p>{empty}</p>}
      <div style={{ height, paddingTop: items[0]?.start }}>
        {items.map(({ index, key }) => (
          <div
            key={key}
            ref={virtualizer.measureElement}
            data-index={index}
            data-current={index === current || undefined}
          >
            {lines[index] && <Line line={lines[index]} {...look} />}
          </div>
        ))}
      </div>
    </div>
  );
}

/** The column of names is as wide as those in view need. */
function originWidths(lines: HeldLine[], items: { index: number }[]): CSSProperties {
  const widest = (part: "pod" | "container") =>
    `${Math.max(0, ...items.map(({ index }) => lines[index]?.origin?.[part].length ?? 0))}ch`;
  return { "--pod-width": widest("pod"), "--container-width": widest("container") } as CSSProperties;
}

type LineProps = { line: HeldLine } & Pick<LogLinesProps, "pattern" | "timestamps" | "readableJson">;

const Line = memo(function Line({ line, pattern, timestamps, readableJson }: LineProps) {
  const json = readableJson && jsonSpans(line.plain);
  const spans = json ? markMatches(json, pattern) : toSpans(line.text, pattern);
  return (
    <>
      {timestamps && <time>{line.time.replace(/(\.\d{3})\d+/, "$1")}</time>}
      {line.origin && <OriginLabel origin={line.origin} />}
      <span className="log-text">
        {spans.map(({ text, style, marked }, index) =>
          marked ? (
            <mark key={index}>{text}</mark>
          ) : style ? (
            <span key={index} style={style}>
              {text}
            </span>
          ) : (
            text
          ),
        )}
      </span>
    </>
  );
});
