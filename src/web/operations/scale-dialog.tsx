import { TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useLayoutEffect, useRef, useState } from "react";
import type { ScaleState } from "../../contract/operations.ts";
import { MAX_REPLICAS } from "../../model/workloads/operations.ts";
import { getJson, objectPath } from "../api/http.ts";
import { ObjectLink } from "../navigation/links.tsx";
import { useClusterName } from "../navigation/use-search.ts";
import { Notice } from "../ui/states.tsx";
import { Confirmation, OwnerWarning, Subject, type DialogProps } from "./dialog.tsx";
import { useKubectl, useOperation } from "./use-operation.ts";

export default function ScaleDialog({ onClose, ...target }: DialogProps) {
  const { kind, address, object } = target;
  const cluster = useClusterName();
  const { data: scale, error } = useQuery({
    queryKey: ["scale", cluster, object.metadata.uid],
    queryFn: () => getJson<ScaleState>(`${objectPath(address)}/scale`, { cluster, namespace: address.namespace }),
    gcTime: 0,
  });
  const [typed, setTyped] = useState<string>();
  const text = typed ?? String(scale?.desired ?? "");
  const replicas = /^\d+$/.test(text) && Number(text) <= MAX_REPLICAS ? Number(text) : undefined;
  const field = useRef<HTMLInputElement>(null);
  // Once the count has arrived, typing replaces it.
  useLayoutEffect(() => {
    if (typed === undefined && text) field.current?.select();
  }, [typed, text]);
  const operation = useOperation(target, "scale", onClose);
  const stopsAll = replicas === 0 && scale?.desired !== 0;

  return (
    <Confirmation
      title={`Scale this ${kind.kind}`}
      command={useKubectl(target)("scale", `--replicas=${replicas ?? ""}`)}
      confirm="Scale"
      destructive={stopsAll}
      disabled={replicas === undefined || replicas === scale?.desired}
      state={operation}
      onConfirm={() => operation.mutate({ replicas })}
      onClose={onClose}
    >
      <p>
        <Subject {...address} />{" "}
        {scale && `has ${scale.current} of ${scale.desired} ${scale.desired === 1 ? "replica" : "replicas"}.`}
        {error && `could not be asked for its replicas: ${error.message}`}
        {stopsAll && " At zero, all its pods are stopped."}
      </p>
      <TextInput
        ref={field}
        data-autofocus
        label="Replicas"
        type="number"
        min={0}
        max={MAX_REPLICAS}
        styles={{ wrapper: { width: 140 } }}
        value={text}
        error={typed && replicas === undefined && `Give a whole number from 0 to ${MAX_REPLICAS.toLocaleString("en")}.`}
        onChange={(event) => setTyped(event.currentTarget.value)}
      />
      {scale?.autoscalers?.map(({ name, min, max }) => (
        <Notice key={name} tone="warning">
          The autoscaler{" "}
          <ObjectLink
            resource="horizontalpodautoscalers.autoscaling"
            namespace={address.namespace}
            name={name}
            className="link"
          />{" "}
          {replicas === 0 && min > 0
            ? "does nothing at zero replicas, until you scale up again."
            : `keeps this between ${min} and ${max} replicas, and will undo the change.`}
        </Notice>
      ))}
      {scale && !scale.autoscalers && (
        <Notice>Autoscalers could not be listed. If there is one, it will undo this.</Notice>
      )}
      <OwnerWarning object={object} />
    </Confirmation>
  );
}
