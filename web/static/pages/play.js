// The page for all of play: readable from across the room, and never in need of a touch.
import { obeyLive } from "../lib/api.js";
import { eveningNews, isLive, namesOf } from "../lib/state.js";
import { callList } from "../parts/calls.js";
import { bannerButtons, controls, fixCall, installKeys } from "../parts/controls.js";
import { endingView, liveEnding } from "../parts/ending.js";
import { highlightsButton } from "../parts/highlights.js";
import { icon } from "../parts/icons.js";
import { livePicture, photoFinish } from "../parts/picture.js";
import { liveTable } from "../parts/table.js";
import { html, nothing } from "../vendor/lit.js";

/** @param {Api.LiveState} state */
function invitation(state) {
  const evening = eveningNews(state);
  if (evening) {
    return html`<p class="whos-on">${evening.announcement}</p>
      <a class="button" href="#/evening">${icon("trophy")}Standings</a>`;
  }
  return isLive(state) && !state.source?.simulated
    ? html`<p>Deal again to play on.</p>`
    : html`<a class="button" href="#/">${icon("camera")}Play a game</a>`;
}

/** @type {(visit: Visit) => Page} */
export function playPage(visit) {
  const [picture, finish] = [livePicture(visit), photoFinish(visit)];
  const [endingOf, highlights] = [liveEnding(visit.redraw), highlightsButton(visit.redraw)];
  installKeys(visit);

  /** @type {(state: Api.LiveState, ending: Api.Ending) => unknown} */
  const whatNext = (state, { game }) =>
    html`${invitation(state)}
      <a class="button" href="#/game/${game}">${icon("play")}Replay</a>
      ${highlights(game)}`;

  /** @param {Api.LiveState} state */
  function draw(state) {
    const ending = endingOf(state);
    const calls = [...state.calls].sort((a, b) => b.time - a.time || b.id - a.id);
    const view = { names: namesOf(state), zero: state.game?.started ?? 0, label: "Calls, newest first" };
    return html`<div class="live">
      <div class="stage">
        ${ending ? endingView(ending, whatNext(state, ending), obeyLive) : liveTable(state, bannerButtons(state))}
        ${controls(state)}
      </div>
      <aside aria-label="Camera and calls">
        <div class="screen">${picture(state, finish(state))}</div>
        <div class="panel list">
          ${calls.length ? nothing : html`<p class="quiet">Each call appears here. Tap one to fix it.</p>`}
          ${callList(calls, view, (call) => fixCall(visit.state(), call))}
        </div>
      </aside>
    </div>`;
  }
  return { draw };
}
