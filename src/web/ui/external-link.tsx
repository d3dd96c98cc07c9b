import { IconArrowUpRight } from "@tabler/icons-react";

/** Opens in a new tab, which learns nothing of this one. Only text, unless the address is http(s). */
export function ExternalLink({ href, children }: { href: string | undefined; children: string }) {
  if (!href || !/^https?:\/\//.test(href)) return children;
  return (
    <a href={href} target="_blank" rel="noopener noreferrer" className="link external-link" title={href}>
      {children}
      <IconArrowUpRight size={12} aria-hidden />
    </a>
  );
}
