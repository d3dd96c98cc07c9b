import type { Ingress, Service } from "../../../model/object.ts";

const HOST = /^([a-z0-9-]+(\.[a-z0-9-]+)*|\[[0-9a-f:.]+\])$/i;
/** Many controllers read a path as a pattern, and then it is no address. */
const PLAIN_PATH = /^(\/[\w.~%@:,=/-]*)?$/;

/** An http(s) address made only of a plain host and path, or nothing: cluster text never chooses the scheme. */
export function webAddress(scheme: "http" | "https", host: string, path = "", port?: number): string | undefined {
  const name = host.includes(":") ? `[${host}]` : host;
  const address = `${scheme}://${name}${port ? `:${port}` : ""}${path}`;
  return HOST.test(name) && PLAIN_PATH.test(path) && URL.canParse(address) ? new URL(address).href : undefined;
}

/** By the Ingress's TLS hosts, where a wildcard stands for one label and an entry without hosts for any. */
export function ingressAddress({ spec }: Ingress, host: string, path: string | undefined): string | undefined {
  const wildcard = host.replace(/^[^.]+/, "*");
  const secure = spec?.tls?.some(({ hosts }) => !hosts?.length || hosts.includes(host) || hosts.includes(wildcard));
  return webAddress(secure ? "https" : "http", host, path);
}

type ServicePort = NonNullable<NonNullable<Service["spec"]>["ports"]>[number];

/** Undefined unless the port's protocol, name or number says that it serves the web. */
export function webScheme({
  protocol = "TCP",
  appProtocol,
  name = "",
  port,
}: ServicePort): "http" | "https" | undefined {
  if (protocol !== "TCP") return undefined;
  const said = /^https?(?=$|-)/.exec(appProtocol ?? name)?.[0];
  if (said || appProtocol) return said as "http" | "https" | undefined;
  return port === 443 ? "https" : port === 80 ? "http" : undefined;
}
