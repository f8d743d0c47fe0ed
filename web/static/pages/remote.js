// A phone as the remote control: the latest call and the three controls, and below them the evening.

import { bannerButtons, controls } from "../parts/controls.js";
import { standingsTable, upNow } from "../parts/evening.js";
import { bannerView, cardsLeft, countLabel } from "../parts/table.js";
import { html, nothing } from "../vendor/lit.js";

/** @param {Api.PlayerState} player */
const tally = (player) =>
  html`<p class="of-${player.seat}">
    <bdi>${player.name}</bdi> <b>${cardsLeft(player)}</b> <small>${countLabel(player)}</small>
  </p>`;

/** @param {Api.EveningReport} evening */
const tonight = (evening) =>
  html`<div class="sheet narrow">
    ${upNow(evening)} ${standingsTable(evening)}
    <a class="button" href="#/evening">All of the evening</a>
  </div>`;

/** @type {() => Page} */
export const remotePage = () => ({
  draw: (state) =>
    html`<div class="remote ${state.evening ? "with-evening" : ""}">
        <section class="felt" aria-label="The table">
          <div class="tally">${state.players.map(tally)}</div>
          ${bannerView(state.banner, bannerButtons(state))}
        </section>
        ${controls(state)}
      </div>
      ${state.evening ? tonight(state.evening) : nothing}`,
});
