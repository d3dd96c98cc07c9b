import type { Icon } from "@tabler/icons-react";
import { useState, type ReactNode } from "react";
import type { AccessAnswer } from "../../contract/cluster.ts";
import { ActionButton } from "../ui/controls.tsx";
import { DialogFrame } from "./dialog.tsx";

interface DialogButtonProps {
  icon: Icon;
  label: string;
  access: AccessAnswer | undefined;
  /** The dialog's content, drawn only while it is open. */
  children: (onClose: () => void) => ReactNode;
}

export function DialogButton({ icon, label, access, children }: DialogButtonProps) {
  const [button, setButton] = useState<HTMLButtonElement | null>(null);
  const [opened, setOpened] = useState(false);
  const close = () => {
    setOpened(false);
    button?.focus();
  };
  return (
    <>
      <ActionButton ref={setButton} icon={icon} access={access} onClick={() => setOpened(true)}>
        {label}
      </ActionButton>
      {opened && <DialogFrame onClose={close}>{children(close)}</DialogFrame>}
    </>
  );
}
