/** What a page is given when somebody goes to it. `signal` aborts when they leave. */
interface Visit {
  signal: AbortSignal;
  id: number;
  query: URLSearchParams;
  state(): Api.LiveState;
  redraw(): void;
}

/** `draw` is called with every new state, and gives what lit-html should show. */
interface Page {
  draw(state: Api.LiveState): unknown;
}

/** A person's word to the referee. */
interface Command {
  action: Api.Action;
  call?: number | null;
  card?: string;
  pile?: Api.Pile;
  player?: number | null;
  count?: number;
}

type Obey = (command: Command) => Promise<unknown>;
