import { Button, Menu } from "@mantine/core";
import { IconChevronDown, type Icon } from "@tabler/icons-react";
import { createContext, use, useRef, useState, type ComponentType } from "react";
import type { AccessAnswer } from "../../contract/cluster.ts";
import type { ObjectProps } from "../kinds/kind-view.ts";
import { ErrorBoundary } from "../ui/error-boundary.tsx";
import { DialogFrame, type DialogProps } from "./dialog.tsx";

const OpenDialog = createContext<(Content: ComponentType<DialogProps>) => void>(() => {});

/** The header's "More" menu. It holds its items' dialogs, since the items themselves go when it closes. */
export function ActionMenu({ items, target }: { items: ComponentType<ObjectProps>[]; target: ObjectProps }) {
  const button = useRef<HTMLButtonElement>(null);
  const [dialog, setDialog] = useState<{ Content: ComponentType<DialogProps> }>();
  const close = () => {
    setDialog(undefined);
    button.current?.focus();
  };
  return (
    <OpenDialog value={(Content) => setDialog({ Content })}>
      <Menu
        position="bottom-end"
        shadow="md"
        transitionProps={{ duration: 0 }}
        withinPortal={false}
        withInitialFocusPlaceholder={false}
        returnFocus={!dialog}
      >
        <Menu.Target>
          <Button ref={button} rightSection={<IconChevronDown size={14} aria-hidden />} pr={2}>
            More
          </Button>
        </Menu.Target>
        <Menu.Dropdown miw={180}>
          {items.map((Item, index) => (
            <ErrorBoundary key={index} resetKey={target.object.metadata.resourceVersion ?? ""}>
              <Item {...target} />
            </ErrorBoundary>
          ))}
        </Menu.Dropdown>
      </Menu>
      {dialog && (
        <DialogFrame onClose={close}>
          <dialog.Content {...target} onClose={close} />
        </DialogFrame>
      )}
    </OpenDialog>
  );
}

interface MenuActionProps {
  icon: Icon;
  access: AccessAnswer | undefined;
  /** A dialog's content, which may be lazy. It is given the live object; `Confirmation` is the usual layout. */
  dialog?: ComponentType<DialogProps>;
  onClick?: () => void;
  children: string;
}

/** An item of the "More" menu. Without the right it still takes focus, and says why it is unavailable. */
export function MenuAction({ icon: ItemIcon, access, dialog, onClick, children }: MenuActionProps) {
  const openDialog = use(OpenDialog);
  const allowed = access?.allowed === true;
  const choose = () => {
    if (dialog) openDialog(dialog);
    onClick?.();
  };
  return (
    <Menu.Item
      className="menu-action"
      leftSection={<ItemIcon size={14} aria-hidden />}
      aria-disabled={!allowed}
      closeMenuOnClick={allowed}
      onClick={allowed ? choose : undefined}
    >
      {children}
      {access?.allowed === false && <small>{access.reason}</small>}
    </Menu.Item>
  );
}
