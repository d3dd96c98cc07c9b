import { isatty } from "node:tty";
import { backoffMs, type BackoffPolicy } from "../../model/backoff.ts";
import { messageOf, type StatusError } from "../../model/errors.ts";
import type { ExecConfig } from "../kubeconfig/context.ts";
import { credentialsFailed, type Credential, type CredentialSource } from "./credential.ts";
import { execInfo, parseExecCredential, type IssuedCredential } from "./exec-credential.ts";
import { runPlugin } from "./plugin-process.ts";
import type { Reader } from "./rotating-file.ts";

export interface ExecPluginOptions {
  timeoutMs: number;
  backoff: BackoffPolicy;
  readAuthority: Reader | undefined;
  /** Ends a run in progress. */
  signal: AbortSignal;
  onStderr: (text: string) => void;
}

type State =
  | { phase: "empty" }
  | { phase: "running"; result: Promise<Credential> }
  | { phase: "issued"; credential: Credential; untilMs: number; earliestRerunMs: number }
  | { phase: "rejected"; credential: Credential; untilMs: number }
  | { phase: "failed"; error: StatusError; untilMs: number };

/** Runs a credential plugin as seldom as it can: a run can take seconds, or open a browser. */
export class ExecPlugin implements CredentialSource {
  readonly #config: ExecConfig;
  readonly #options: ExecPluginOptions;
  #state: State = { phase: "empty" };
  /** Runs in a row that failed, or whose credential was refused at once. */
  #wastedRuns = 0;

  constructor(config: ExecConfig, options: ExecPluginOptions) {
    this.#config = config;
    this.#options = options;
  }

  get(): Promise<Credential> {
    const state = this.#state;
    if (state.phase === "running") return state.result;
    if (state.phase !== "empty" && Date.now() < state.untilMs) {
      return state.phase === "failed" ? Promise.reject(state.error) : Promise.resolve(state.credential);
    }
    if (state.phase === "issued") this.#wastedRuns = 0;
    const result = this.#refresh();
    this.#state = { phase: "running", result };
    return result;
  }

  reject(credential: Credential): void {
    const state = this.#state;
    // A slow request can report a credential that has been replaced since.
    if (state.phase !== "issued" || state.credential !== credential) return;
    const servedWell = Date.now() > state.earliestRerunMs + this.#options.backoff.maxMs;
    this.#wastedRuns = servedWell ? 1 : this.#wastedRuns + 1;
    this.#state = { phase: "rejected", credential, untilMs: state.earliestRerunMs };
  }

  retry(): void {
    if (this.#state.phase === "failed" || this.#state.phase === "rejected") this.#state = { phase: "empty" };
  }

  async #refresh(): Promise<Credential> {
    const { backoff } = this.#options;
    try {
      const { credential, expiresAtMs } = await this.#run();
      const nowMs = Date.now();
      // With a wrong clock every credential looks expired, though the API server may well accept it.
      const untilMs = expiresAtMs > nowMs ? expiresAtMs : nowMs + backoff.maxMs;
      const earliestRerunMs = nowMs + (this.#wastedRuns === 0 ? 0 : backoffMs(this.#wastedRuns, backoff));
      this.#state = { phase: "issued", credential, untilMs, earliestRerunMs };
      return credential;
    } catch (cause) {
      const error = credentialsFailed(messageOf(cause));
      this.#state = { phase: "failed", error, untilMs: Date.now() + backoffMs(++this.#wastedRuns, backoff) };
      throw error;
    }
  }

  async #run(): Promise<IssuedCredential> {
    const config = this.#config;
    const { timeoutMs, signal, onStderr, readAuthority } = this.#options;
    const name = `The credential plugin ${config.command}`;
    const interactive = config.interactiveMode !== "Never" && isatty(0);
    if (config.interactiveMode === "Always" && !interactive) {
      throw new Error(`${name} needs a terminal (interactiveMode: Always). Start Quarterdeck from one.`);
    }
    const info = execInfo(config, interactive, config.cluster && (await readAuthority?.()));
    const outcome = await runPlugin(config, { execInfo: info, interactive, timeoutMs, signal, onStderr });
    const result = outcome.problem ? { problem: outcome.problem } : parseExecCredential(config, outcome.stdout);
    if ("problem" in result) throw new Error(`${name} ${result.problem}${outcome.stderr && `\n${outcome.stderr}`}`);
    return result;
  }
}
