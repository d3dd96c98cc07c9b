import { ActionIcon, Button, FileButton, NativeSelect, TextInput, Tooltip } from "@mantine/core";
import { IconFileUpload, IconPlus, IconX } from "@tabler/icons-react";
import { useRef, type ReactNode } from "react";
import type { AccessAnswer } from "../../contract/cluster.ts";
import type { Faults } from "../../model/deploy/app-spec.ts";
import { MAX_LIST_ENTRIES, MAX_REFERENCE_LENGTH } from "../../model/deploy/limits.ts";
import { messageOf } from "../../model/errors.ts";
import { decodeYaml } from "../../model/yaml/decode.ts";

export function FormSection({ title, hint, children }: { title: string; hint?: ReactNode; children: ReactNode }) {
  return (
    <section className="deploy-section">
      <div>
        <h2>{title}</h2>
        {hint && <p className="muted">{hint}</p>}
      </div>
      {children}
    </section>
  );
}

interface RowsProps<Field extends string> {
  /** The start of its faults' paths. */
  path: string;
  /** What one row is. */
  noun: string;
  columns: {
    field: Field;
    label: string;
    options?: readonly string[];
    placeholder?: (row: Record<Field, string>) => string;
  }[];
  blank: Record<Field, string>;
  rows: Record<Field, string>[];
  faults: Faults;
  onChange: (rows: Record<Field, string>[]) => void;
}

/** A list that grows. A field is named by its column and its row's number: "Target port 2". */
export function Rows<Field extends string>({ path, noun, columns, blank, rows, faults, onChange }: RowsProps<Field>) {
  const focusNewRow = useRef(false);
  const takeFocus = (input: HTMLInputElement | null) => {
    if (!input || !focusNewRow.current) return;
    focusNewRow.current = false;
    input.focus();
  };
  return (
    <div className="deploy-rows">
      {rows.length > 0 && (
        <div className="deploy-row deploy-row-heads" aria-hidden>
          {columns.map(({ label }) => (
            <span key={label}>{label}</span>
          ))}
        </div>
      )}
      {rows.map((row, index) => (
        <div key={index} className="deploy-row">
          {columns.map(({ field, label, options, placeholder }, place) => {
            const common = {
              "aria-label": `${label} ${index + 1}`,
              value: row[field],
              error: faults[`${path}.${index}.${field}`],
              onChange: (event: { currentTarget: { value: string } }) =>
                onChange(rows.with(index, { ...row, [field]: event.currentTarget.value })),
            };
            const ref = place === 0 && index === rows.length - 1 ? takeFocus : undefined;
            return options ? (
              <NativeSelect key={field} data={options} {...common} />
            ) : (
              <TextInput
                key={field}
                ref={ref}
                maxLength={MAX_REFERENCE_LENGTH}
                placeholder={placeholder?.(row)}
                {...common}
              />
            );
          })}
          <ActionIcon aria-label={`Remove ${noun} ${index + 1}`} onClick={() => onChange(rows.toSpliced(index, 1))}>
            <IconX size={14} />
          </ActionIcon>
        </div>
      ))}
      <Button
        leftSection={<IconPlus size={14} aria-hidden />}
        disabled={rows.length >= MAX_LIST_ENTRIES}
        onClick={() => {
          focusNewRow.current = true;
          onChange([...rows, blank]);
        }}
      >
        Add {noun}
      </Button>
    </div>
  );
}

interface ChooseFileProps {
  maxBytes: number;
  onText: (text: string, name: string) => void;
  onFault: (message: string) => void;
}

/** Reads a chosen file as kubectl would: UTF-8, or the UTF-16 that PowerShell writes. */
export function ChooseFile({ maxBytes, onText, onFault }: ChooseFileProps) {
  const reset = useRef<() => void>(null);
  async function read(file: File) {
    try {
      if (file.size > maxBytes) throw new Error(`It is larger than ${maxBytes / 1024} KiB.`);
      onText(decodeYaml(new Uint8Array(await file.arrayBuffer())), file.name);
    } catch (error) {
      onFault(`${file.name} cannot be read. ${messageOf(error)}`);
    }
    // So that the same file can be chosen again, once it is mended.
    reset.current?.();
  }
  return (
    <FileButton resetRef={reset} onChange={(file) => file && void read(file)}>
      {(props) => (
        <Button leftSection={<IconFileUpload size={14} aria-hidden />} {...props}>
          Choose a file
        </Button>
      )}
    </FileButton>
  );
}

interface DeployBarProps {
  /** Undefined until it is known. */
  access: AccessAnswer | undefined;
  pending: boolean;
  failure: ReactNode;
  children: ReactNode;
}

/** The foot of a form: what is about to happen, and the button. */
export function DeployBar({ access, pending, failure, children }: DeployBarProps) {
  const refused = access?.allowed === false;
  return (
    <div className="deploy-bar">
      {failure}
      <div className="deploy-bar-row">
        <Tooltip label={access?.reason} disabled={!refused}>
          <Button
            type="submit"
            variant="filled"
            px={16}
            loading={pending}
            aria-disabled={refused}
            data-disabled={refused || undefined}
          >
            Deploy
          </Button>
        </Tooltip>
        <p className="muted">{refused ? access.reason : children}</p>
      </div>
    </div>
  );
}
