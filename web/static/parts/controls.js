// The three controls of live play, and the keys that go with them.
import { change, changeSettings, obeyLive } from "../lib/api.js";
import { confirmed } from "../lib/dialogs.js";
import { onKeys } from "../lib/input.js";
import { inGame, isLive, namesOf } from "../lib/state.js";
import { html, nothing } from "../vendor/lit.js";
import { answersTo, askResult, fixesFor, fixKeys, obeyIfSure, offerFixes } from "./fixes.js";
import { icon } from "./icons.js";

/** @param {Api.LiveState} state */
const gameOf = (state) => ({ names: namesOf(state), session: state.session, obey: obeyLive });

/** @type {(state: Api.LiveState, id: number | null) => Api.CallReport | undefined} */
const callNumbered = (state, id) => state.calls.find((call) => call.id === id);

/** @type {(state: Api.LiveState, call: Api.CallReport) => unknown} */
export const fixCall = (state, call) => offerFixes(call, gameOf(state), call.id === state.last_call);

/** The call that people are looking at: a foul or a result on the banner, or else the last card. */
function lastCall(/** @type {Api.LiveState} */ state) {
  const shouted = ["foul", "late", "win", "no_win", "abandon"].includes(state.banner.tone);
  return callNumbered(state, shouted ? state.banner.call : state.last_call);
}

/** @param {Api.LiveState} state */
const togglePause = (state) => obeyLive({ action: state.phase === "paused" ? "resume" : "pause" });

async function endMatch() {
  const sure = await confirmed(
    "End the match?",
    "End the match",
    "Play stops. Its games stay in the history.",
  );
  if (sure) await change("DELETE /match");
}

/** @param {Api.LiveState} state */
const hasOpenMatch = ({ match }) =>
  Boolean(match && match.form !== "single" && !match.winner && !match.ended);

/** @param {Api.LiveState} state */
function endGame(state) {
  const others = hasOpenMatch(state) ? [{ label: "End the whole match", act: endMatch }] : [];
  const undecided = state.game && !["over", "waiting"].includes(state.phase);
  return undecided ? askResult("End the game?", gameOf(state), others) : endMatch();
}

/** @param {Api.LiveState} state */
export function controls(state) {
  const [call, paused] = [lastCall(state), state.phase === "paused"];
  const undecided = state.game && !["over", "waiting"].includes(state.phase);
  const onlyMatch = !undecided && hasOpenMatch(state);
  return html`<div class="controls" role="group" aria-label="Controls">
    <button ?disabled=${!call} @click=${() => call && fixCall(state, call)}>
      ${icon("fix")}<span>Fix the last call</span>
    </button>
    <button class=${paused ? "primary" : ""} ?disabled=${!isLive(state)} @click=${() => togglePause(state)}>
      ${icon(paused ? "play" : "pause")}<span>${paused ? "Resume" : "Pause"}</span>
    </button>
    <button ?disabled=${!undecided && !onlyMatch} @click=${() => endGame(state)}>
      ${icon("flag")}<span>End the ${onlyMatch ? "match" : "game"}</span>
    </button>
  </div>`;
}

/** The answers to whatever the banner is asking. */
export function bannerButtons(/** @type {Api.LiveState} */ state) {
  /** @type {(label: string, act: () => unknown) => unknown} */
  const answer = (label, act) => html`<button class="primary" @click=${act}>${label}</button>`;
  const { banner, source } = state;
  const shown = callNumbered(state, banner.call);
  /** @type {unknown} */
  let buttons = null;
  if (!source) buttons = html`<a class="button primary" href="#/">Choose a camera</a>`;
  else if (state.looking) buttons = answer("Start", () => changeSettings({ start: true }));
  else if (banner.question) buttons = answersTo(state, gameOf(state));
  else if (source.ended) buttons = html`<a class="button primary" href="#/">Play a game</a>`;
  else if (shown?.call === "took" && shown.player) {
    const player = 3 - shown.player;
    buttons = answer("Other way round", () => obeyLive({ action: "wrong_player", call: shown.id, player }));
  }
  return buttons ? html`<div class="answers">${buttons}</div>` : nothing;
}

/** @param {Visit} visit */
export function installKeys({ state, signal }) {
  const game = () => gameOf(state());
  /** A key is for the last card, unless only the call on the banner has that fix. */
  const fixOn = (/** @type {string} */ key) =>
    [state().last_call, state().banner.call]
      .flatMap((id) => callNumbered(state(), id) ?? [])
      .flatMap((call) => fixesFor(call, game(), true))
      .find((fix) => fix.key === key);
  /** @param {number} player */
  const shout = (player) => () => {
    const { name, fewest_left } = state().players[player - 1];
    const mayWin = fewest_left <= 1 || !state().game?.counts_known;
    if (!inGame(state())) return;
    if (!mayWin) return obeyLive({ action: "speed", player });
    return obeyIfSure(
      `Did ${name} call “Speed!”?`,
      "Yes, check the count",
      { action: "speed", player },
      game(),
    );
  };
  onKeys({ ...fixKeys(game, fixOn), b: () => togglePause(state()), 1: shout(1), 2: shout(2) }, signal);
}
