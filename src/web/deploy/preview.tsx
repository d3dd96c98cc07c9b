import { appObjects } from "../../model/deploy/app-objects.ts";
import type { AppSpec } from "../../model/deploy/app-spec.ts";
import { stringifyYaml } from "../../model/yaml/write.ts";
import { tokenLines } from "../object/yaml-tokens.ts";
import { CopyButton } from "../ui/controls.tsx";

/** The objects as the route will build them, by the same function. */
export function Preview({ spec }: { spec: AppSpec }) {
  const { deployment, service } = appObjects(spec, () => "xxxxx");
  const yaml = (service ? [deployment, service] : [deployment]).map(stringifyYaml).join("---\n");
  return (
    <div className="deploy-preview">
      <div className="deploy-preview-head">
        <h2>Preview</h2>
        <span className="muted">{service && "Port names end in five random characters."}</span>
        <span className="push-right" />
        <CopyButton text={yaml} label="Copy the YAML" />
      </div>
      <pre role="region" aria-label="YAML preview" tabIndex={0}>
        {tokenLines(yaml).map((tokens, line) => (
          <span key={line}>
            {tokens.map(({ text, type }, place) => (
              <span key={place} data-token={type}>
                {text}
              </span>
            ))}
            {"\n"}
          </span>
        ))}
      </pre>
    </div>
  );
}
