import { Button, NativeSelect } from "@mantine/core";
import { IconDownload, IconFlask } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { Pod } from "../../../model/object.ts";
import { defaultContainer } from "../../../model/pod.ts";
import { objectPath, request } from "../../api/http.ts";
import { LogViewer } from "../../logs/log-viewer.tsx";
import { useLog, useLogStart } from "../../logs/use-log.ts";
import { useClusterName, useSearch, useSetSearch, useSwitch } from "../../navigation/use-search.ts";
import { Toggle } from "../../ui/controls.tsx";
import { saveFile } from "../../ui/save-file.ts";
import { Notice, State } from "../../ui/states.tsx";
import type { ObjectProps } from "../kind-view.ts";
import { blockingInitContainer, containersOf } from "./containers.ts";

export default function LogsTab({ address, object }: ObjectProps) {
  const pod = object as Pod;
  const { name, namespace = "" } = address;
  const cluster = useClusterName();
  const setSearch = useSetSearch();
  const containers = containersOf(pod);
  const asked = useSearch().container;
  // Chosen once, so that the log being read is not swapped when an init container finishes.
  const [atFirst] = useState(() => blockingInitContainer(pod) ?? defaultContainer(pod));
  const container = containers.some(({ spec }) => spec.name === asked) ? asked : atFirst;
  const [previous, setPrevious] = useSwitch("previous");
  const [timestamps] = useSwitch("timestamps");

  const query = { namespace, name, container, previous, follow: !previous, ...useLogStart() };
  const log = useLog("logs", query, [query, pod.metadata.uid]);

  const download = useMutation({
    async mutationFn() {
      const options = { cluster, namespace, container, previous, timestamps };
      const response = await request("GET", `${objectPath(address)}/log`, options);
      saveFile(`${name}-${container}${previous ? "-previous" : ""}.log`, await response.blob());
    },
  });

  if (log.problem?.reason === "SimulatedNode") {
    return (
      <State icon={IconFlask} title="A simulated pod has no log">
        <p>The sandbox only plays this pod. As root on Linux it runs pods for real, with logs and terminals.</p>
      </State>
    );
  }
  const hasRestarted = containers.some(({ spec, status }) => spec.name === container && status?.lastState?.terminated);
  return (
    <>
      {download.error && (
        <Notice tone="error">
          <strong>The log could not be downloaded.</strong> {download.error.message}
        </Notice>
      )}
      <LogViewer
        log={log}
        source={JSON.stringify(query)}
        tailLines={query.tailLines}
        sourceControls={
          <>
            <NativeSelect
              aria-label="Container"
              value={container}
              data={containers.map(({ spec, role }) => ({
                value: spec.name,
                label: role ? `${spec.name} (${role})` : spec.name,
              }))}
              onChange={(event) => setSearch({ container: event.currentTarget.value })}
            />
            {(hasRestarted || previous) && (
              <Toggle on={previous} onChange={setPrevious}>
                Previous
              </Toggle>
            )}
          </>
        }
        actions={
          <Button
            leftSection={<IconDownload size={14} aria-hidden />}
            loading={download.isPending}
            onClick={() => download.mutate()}
          >
            Download
          </Button>
        }
      />
    </>
  );
}
