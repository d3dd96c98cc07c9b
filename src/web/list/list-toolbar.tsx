import { IconSearch, IconTag } from "@tabler/icons-react";
import { useSearch, useSetSearch, useSwitch } from "../navigation/use-search.ts";
import { FilterInput, Toggle } from "../ui/controls.tsx";
import { HealthFilter } from "../ui/health-filter.tsx";

export function ListToolbar({ hasWideColumns, badSelector }: { hasWideColumns: boolean; badSelector: boolean }) {
  const { search = "", labels = "" } = useSearch();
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
      <HealthFilter />
      <span className="toolbar-gap" />
      {hasWideColumns && (
        <Toggle on={wide} onChange={setWide}>
          Wide
        </Toggle>
      )}
    </div>
  );
}
