import { Button } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import { IconCheck, IconCopy } from "@tabler/icons-react";
import { useMemo } from "react";
import { stringifyYaml } from "../../model/yaml/write.ts";
import type { ObjectProps } from "../kinds/kind-view.ts";
import { useSwitch } from "../navigation/use-search.ts";
import { Toggle } from "../ui/controls.tsx";
import { tokenLines } from "./yaml-tokens.ts";

/** A large CRD has tens of thousands of lines. The browser lays out only the blocks in view, yet can search them all. */
const LINES_PER_BLOCK = 200;

export default function YamlTab({ object }: ObjectProps) {
  const [managed, setManaged] = useSwitch("managedFields");
  const { copy, copied } = useClipboard();
  const yaml = useMemo(() => {
    const { managedFields: _, ...metadata } = object.metadata;
    return stringifyYaml(managed ? object : { ...object, metadata });
  }, [object, managed]);
  const lines = useMemo(() => tokenLines(yaml), [yaml]);
  const starts = Array.from(
    { length: Math.ceil(lines.length / LINES_PER_BLOCK) },
    (_, block) => block * LINES_PER_BLOCK,
  );

  return (
    <>
      <div className="toolbar">
        <span className="muted">{lines.length.toLocaleString("en")} lines</span>
        <span className="push-right" />
        <Toggle on={managed} onChange={setManaged}>
          Managed fields
        </Toggle>
        <Button leftSection={copied ? <IconCheck size={14} /> : <IconCopy size={14} />} onClick={() => copy(yaml)}>
          {copied ? "Copied" : "Copy"}
        </Button>
      </div>
      <div className="yaml mono" role="region" aria-label="YAML" tabIndex={0}>
        {starts.map((start) => (
          <div key={start} className="yaml-block">
            {lines.slice(start, start + LINES_PER_BLOCK).map((tokens, index) => (
              <div key={index} data-line={start + index + 1}>
                {tokens.length === 0 && "\n"}
                {tokens.map(({ text, type }, place) => (
                  <span key={place} data-token={type}>
                    {text}
                  </span>
                ))}
              </div>
            ))}
          </div>
        ))}
      </div>
    </>
  );
}
