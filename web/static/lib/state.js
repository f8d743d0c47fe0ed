// Following the live state.
import { ask } from "./api.js";
import { sleep } from "./format.js";
import { oneTab } from "./turns.js";

/**
 * Call `listener` with each new state, or with null while the server is away.
 * A browser allows six connections to a host, so one tab asks on behalf of them all. It goes on
 * while hidden, so that calls are still heard; a tab that comes into view takes over.
 * @param {(state: Api.LiveState | null) => void} listener
 */
export function watchState(listener) {
  const channel = new BroadcastChannel("speedref-state");
  channel.onmessage = (message) => listener(message.data);

  const takeOver = oneTab("speedref-state", async (signal) => {
    let version = -1;
    while (!signal.aborted) {
      const query = { after: String(version) };
      const state = await ask("GET /state", { query }).catch(() => null);
      if (signal.aborted) return;
      channel.postMessage(state);
      try {
        listener(state);
      } catch (error) {
        reportError(error);
      }
      if (!state || state.version === version) await sleep(state ? 100 : 1000);
      version = state?.version ?? -1;
    }
  });
  const whenSeen = () => document.hidden || takeOver();
  document.addEventListener("visibilitychange", whenSeen);
  whenSeen();
}

/** Whether the picture is coming from something that has not run out. */
export const isLive = (/** @type {Api.LiveState} */ { source }) => Boolean(source && !source.ended);

export const inGame = (/** @type {Api.LiveState} */ state) =>
  isLive(state) && state.game !== null && !["over", "waiting"].includes(state.phase);

export const namesOf = (/** @type {Api.LiveState} */ state) => state.players.map(({ name }) => name);

/** The evening, unless the match at the camera's table goes on. */
export function eveningNews(/** @type {Api.LiveState} */ { evening, match, computer, source }) {
  const goesOn = match && !match.winner && !match.ended && match.score.some(Boolean);
  return goesOn || computer || source?.simulated ? null : evening;
}
