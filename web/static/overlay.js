// A score strip on a transparent page, for a browser source in OBS.
import { watchState } from "./lib/state.js";
import { cardChip } from "./parts/cards.js";
import { bannerView, cardsLeft, countDoubt, fitted, matchScore } from "./parts/table.js";
import { html, nothing, render } from "./vendor/lit.js";

const QUIET = ["idle", "play", "flip", "unsure", "take_back"];
const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/** @param {Api.PlayerState} player */
const side = (player) =>
  html`<p class="side seat-${player.seat}">
    <bdi .style=${fitted(player.name)}>${player.name}</bdi>
    <b>${cardsLeft(player)} <small>${countDoubt(player)}</small></b>
  </p>`;

/** @param {Api.LiveState} state */
const strip = (state) =>
  html`${QUIET.includes(state.banner.tone) ? nothing : bannerView(state.banner)}
    <div class="strip">
      ${side(state.players[0])}
      <div class="centre">
        ${Object.values(state.piles).map(({ card }) => card && cardChip(card))} ${matchScore(state)}
      </div>
      ${side(state.players[1])}
    </div>`;

watchState((state) => render(state ? strip(state) : nothing, main));
