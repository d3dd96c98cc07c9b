import { useVirtualizer } from "@tanstack/react-virtual";
import { memo, useCallback, useEffect, useLayoutEffect, useRef, type UIEvent } from "react";
import type { HeldLine } from "./log-buffer.ts";
import { toSpans } from "./log-text.ts";

const LINE_HEIGHT = 19;
const NEAR_END_PX = 2 * LINE_HEIGHT;

interface LogLinesProps {
  lines: HeldLine[];
  pattern: RegExp | undefined;
  /** The index of the match to bring into view. */
  current: number | undefined;
  wrap: boolean;
  timestamps: boolean;
  following: boolean;
  onScrollAway: () => void;
}

/** Draws only the lines in view. */
export function LogLines({ lines, pattern, current, wrap, timestamps, following, onScrollAway }: LogLinesProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  // oxlint-disable-next-line react/incompatible-library -- nothing here is memoised on the virtualizer
  const virtualizer = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => lines[index]?.id ?? index, [lines]),
    estimateSize: () => LINE_HEIGHT,
    overscan: 20,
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
      data-wrap={wrap || undefined}
      onScrollCapture={onScroll}
      // While lines pour in, the next draw would undo a small scroll before it was seen.
      onWheel={(event) => following && event.deltaY < 0 && event.currentTarget.scrollTop > 0 && onScrollAway()}
    >
      {lines.length === 0 && <p>{pattern ? "No line matches." : "Nothing has been written to this log."}</p>}
      <div style={{ height, paddingTop: items[0]?.start }}>
        {items.map(({ index, key }) => (
          <div
            key={key}
            ref={virtualizer.measureElement}
            data-index={index}
            data-current={index === current || undefined}
          >
            {lines[index] && <Line line={lines[index]} pattern={pattern} timestamps={timestamps} />}
          </div>
        ))}
      </div>
    </div>
  );
}

const Line = memo(function Line(props: { line: HeldLine; pattern: RegExp | undefined; timestamps: boolean }) {
  const { line, pattern, timestamps } = props;
  return (
    <>
      {timestamps && <time>{line.time.replace(/(\.\d{3})\d+/, "$1")}</time>}
      <span className="log-text">
        {toSpans(line.text, pattern).map(({ text, style, marked }, index) =>
          marked ? (
            <mark key={index}>{text}</mark>
          ) : (
            <span key={index} style={style}>
              {text}
            </span>
          ),
        )}
      </span>
    </>
  );
});
