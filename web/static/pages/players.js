// The ladder.
import { ask } from "../lib/api.js";
import { icon } from "../parts/icons.js";
import { avatar, winBar } from "../parts/people.js";
import { html } from "../vendor/lit.js";

/** @type {(player: Api.LadderRow, index: number) => unknown} */
const rung = ({ id, name, rating, won, lost, games }, index) =>
  html`<li>
    <a class="entry rung" href="#/player/${id}">
      <span class="place ${rating === null ? "" : `place-${index + 1}`}">${rating === null ? "–" : index + 1}</span>
      ${avatar(name)}
      <span class="words"><b><bdi>${name}</bdi></b><small>${games ? `Won ${won}, lost ${lost}` : "No games yet"}</small></span>
      ${winBar(won, lost)}
      <span class="rating"><b>${rating ?? "–"}</b><small>rating</small></span>
    </a>
  </li>`;

const nobody = html`<div class="panel empty-state">
  <span class="disc">${icon("trophy")}</span>
  <h2>Nobody is on the ladder yet</h2>
  <p class="quiet">Write two names on the picture before a game, and they appear here.</p>
  <a class="button primary" href="#/">Play a game</a>
</div>`;

/** @type {() => Promise<Page>} */
export async function playersPage() {
  const { items } = await ask("GET /players");
  const ladder = html`<ol class="panel entries" aria-label="The ladder">${items.map(rung)}</ol>
    <p class="quiet">Ratings come from decided games between two named players. They start at 1000, and rise as they become surer.</p>`;
  return {
    draw: () => html`<div class="sheet narrow"><h1>Players</h1>${items.length ? ladder : nobody}</div>`,
  };
}
