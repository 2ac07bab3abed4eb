export interface Launch {
  args: string[];
  env: NodeJS.ProcessEnv;
}

/** A base URL that the user chose for the client. */
export interface Gateway {
  url: string;
  /** Names the setting, for a message. */
  setIn: string;
}

/** How to start the client through the proxy without changing a file of the user's. */
export interface Launcher {
  gateway(launch: Launch, home: string): Gateway | undefined;
  /** `scratchDir` is private, and is removed when the client exits. */
  prepare(launch: Launch, proxyUrl: string, scratchDir: string): Launch;
}
