import { createHash, randomBytes, timingSafeEqual } from "node:crypto";

const TICKET_LIFE_MS = 60_000;

const digest = (text: string) => createHash("sha256").update(text).digest();
const randomSecret = () => randomBytes(32).toString("base64url");

/** What `--auth local` asks of every request: proof that its sender can see the terminal that started the console. */
export class LaunchSecret {
  readonly value: string;
  #ticket: { value: string; expiresMs: number } | undefined;

  constructor(value: string = randomSecret()) {
    this.value = value;
  }

  matches(presented: string | undefined): boolean {
    return presented !== undefined && timingSafeEqual(digest(presented), digest(this.value));
  }

  /** A stand-in that works once and briefly, for the browser's command line, which other local users can read. */
  issueTicket(): string {
    this.#ticket = { value: randomSecret(), expiresMs: Date.now() + TICKET_LIFE_MS };
    return this.#ticket.value;
  }

  redeemTicket(presented: string): string | undefined {
    const ticket = this.#ticket;
    if (!ticket || !timingSafeEqual(digest(presented), digest(ticket.value))) return undefined;
    this.#ticket = undefined;
    return Date.now() < ticket.expiresMs ? this.value : undefined;
  }
}
