import type { ITerminalOptions } from "@xterm/xterm";

export const TERMINAL_FONT = { fontFamily: '"JetBrains Mono Variable", ui-monospace, monospace', fontSize: 13 };

/** Dark in both schemes, and in the colours of logs: programs choose theirs for a dark terminal. */
export const TERMINAL_OPTIONS: ITerminalOptions = {
  ...TERMINAL_FONT,
  lineHeight: 1.15,
  scrollback: 10_000,
  minimumContrastRatio: 4.5,
  theme: {
    background: "#0e0f12",
    foreground: "#d6d9e0",
    cursor: "#9da7ff",
    selectionBackground: "#343b63",
    black: "#1c1e24",
    red: "#ff8083",
    green: "#67d396",
    yellow: "#e9c46a",
    blue: "#82aaff",
    magenta: "#d79bf5",
    cyan: "#6bd5e1",
    white: "#d6d9e0",
    brightBlack: "#9297a3",
    brightRed: "#ffa3a5",
    brightGreen: "#8fe3b4",
    brightYellow: "#f3d890",
    brightBlue: "#a6c3ff",
    brightMagenta: "#e5bbf9",
    brightCyan: "#97e4ec",
    brightWhite: "#f1f2f5",
  },
};
