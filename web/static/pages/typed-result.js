// A game from a table with no camera: there is only its result, to change or delete.

import { change } from "../lib/api.js";
import { day, hour } from "../lib/format.js";
import { icon } from "../parts/icons.js";
import { deleteSomething } from "../parts/keeping.js";
import { html, nothing } from "../vendor/lit.js";

/** @type {(game: Api.GameDetails, local: boolean, visit: Visit) => Page} */
export function typedResultPage(game, local, { id, redraw }) {
  async function turnRound() {
    const body = { action: "winner", player: game.winner_seat === 1 ? 2 : 1 };
    const reply = await change("POST /games/{}/commands", { id, body });
    if (reply && "calls" in reply) game = reply;
    redraw();
  }

  function draw() {
    const loser = game.players[game.winner_seat === 1 ? 1 : 0];
    return html`<div class="sheet narrow">
      <div class="panel empty-state">
        <span class="disc">${icon("trophy")}</span>
        <h1><bdi>${game.winner}</bdi> beat <bdi>${loser}</bdi></h1>
        <p class="quiet">${day(game.started)}, ${hour(game.started)}. The result was typed in, so there is no replay.</p>
        <div class="row centred">
          <button @click=${turnRound}>${icon("swap")}<span>No, <bdi>${loser}</bdi> won</span></button>
          ${local ? html`<button class="warning" @click=${() => deleteSomething(game, redraw)}>${icon("trash")}Delete…</button>` : nothing}
        </div>
      </div>
    </div>`;
  }

  return { draw };
}
