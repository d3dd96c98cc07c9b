import { TextInput } from "@mantine/core";
import { useState } from "react";
import { imageReferenceFault } from "../../model/deploy/image-reference.ts";
import { containerImages, MAX_IMAGE_LENGTH } from "../../model/workloads/operations.ts";
import { Confirmation, OwnerWarning, Subject, type DialogProps } from "./dialog.tsx";
import { useKubectl, useOperation } from "./use-operation.ts";

const ONLY_NEW_PODS =
  "will use the new images for the pods that it makes from now on. Those that it has stay as they are.";
const EFFECTS: Record<string, string> = {
  Pod: "will restart each container whose image changes.",
  CronJob: "will use the new images from its next Job on.",
  ReplicaSet: ONLY_NEW_PODS,
  ReplicationController: ONLY_NEW_PODS,
};

export default function ImagesDialog({ onClose, ...target }: DialogProps) {
  const { kind, address, object } = target;
  const containers = containerImages(kind.resource, object);
  const [typed, setTyped] = useState<ReadonlyMap<string, string>>(new Map());
  // Only what was typed is sent, so that another's change to another container is kept.
  const images = containers.flatMap(({ container, image: was }) => {
    const image = typed.get(container)?.trim() ?? was;
    return image === was ? [] : [{ container, image }];
  });
  const shown = images.length > 0 ? images : containers;
  const operation = useOperation(target, "images", onClose);

  return (
    <Confirmation
      title={`Set this ${kind.kind}'s images`}
      command={useKubectl(target)("set image", ...shown.map(({ container, image }) => `${container}=${image}`))}
      confirm="Set image"
      disabled={images.length === 0 || images.some(({ image }) => imageReferenceFault(image))}
      state={operation}
      onConfirm={() => operation.mutate({ images })}
      onClose={onClose}
    >
      <p>
        <Subject {...address} /> {EFFECTS[kind.kind] ?? "will get a new revision with these images."}
      </p>
      {containers.map(({ container, image, init }, index) => {
        const value = typed.get(container) ?? image;
        return (
          <TextInput
            key={container}
            data-autofocus={index === 0 || undefined}
            label={`Image of ${container}${init ? " (init)" : ""}`}
            styles={{ input: { fontFamily: "var(--font-mono)", fontSize: 12 } }}
            maxLength={MAX_IMAGE_LENGTH}
            value={value}
            error={imageReferenceFault(value.trim())}
            onChange={(event) => setTyped(new Map(typed).set(container, event.currentTarget.value))}
          />
        );
      })}
      <OwnerWarning object={object} />
    </Confirmation>
  );
}
