import { NativeSelect } from "@mantine/core";
import { IconSearch, IconTag } from "@tabler/icons-react";
import { HEALTHS } from "../../model/health/verdict.ts";
import { useSearch, useSetSearch, useSwitch } from "../navigation/use-search.ts";
import { FilterInput, Toggle } from "../ui/controls.tsx";
import { HEALTH_WORDS } from "../ui/health-words.ts";

const HEALTH_CHOICES = [
  { value: "", label: "Any health" },
  ...HEALTHS.map((health) => ({ value: health, label: HEALTH_WORDS[health] })),
];

export function ListToolbar({ hasWideColumns, badSelector }: { hasWideColumns: boolean; badSelector: boolean }) {
  const { search = "", labels = "", health = "" } = useSearch();
  const setSearch = useSetSearch();
  const [wide, setWide] = useSwitch("wide");
  return (
    <div className="toolbar">
      <FilterInput
        primary
        data-leads-to-rows
        className="toolbar-field"
        name="Filter"
        icon={IconSearch}
        maxLength={256}
        value={search}
        onChange={(text) => setSearch({ search: text })}
      />
      <FilterInput
        data-leads-to-rows
        className="toolbar-field"
        name="Label selector"
        placeholder="Labels: app=web"
        icon={IconTag}
        error={badSelector}
        value={labels}
        onChange={(text) => setSearch({ labels: text })}
      />
      <NativeSelect
        aria-label="Health"
        data={HEALTH_CHOICES}
        value={health}
        onChange={(event) => setSearch({ health: event.currentTarget.value })}
      />
      <span className="toolbar-gap" />
      {hasWideColumns && (
        <Toggle on={wide} onChange={setWide}>
          Wide
        </Toggle>
      )}
    </div>
  );
}
