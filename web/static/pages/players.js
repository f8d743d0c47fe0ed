// The ladder.
import { ask } from "../lib/api.js";
import { icon } from "../parts/icons.js";
import { avatar, winBar } from "../parts/people.js";
import { html, nothing } from "../vendor/lit.js";

/** @typedef {{ title: string, unit: string, of: (player: Api.LadderRow) => number | null, about: string }} Measure */

/** @type {Record<string, Measure>} */
const MEASURES = {
  wins: { title: "Wins", unit: "won", of: ({ won }) => won, about: "" },
  rating: {
    title: "Ratings",
    unit: "rating",
    of: ({ rating }) => rating,
    about:
      "Ratings come from decided games between two named players. They start at 1000, and rise as they become surer.",
  },
};

/** @type {(player: Api.LadderRow, place: number | null, measure: Measure) => unknown} */
function ladderRow(player, place, measure) {
  const { id, name, won, lost, games } = player;
  return html`<li>
    <a class="entry ranked" href="#/player/${id}">
      <span class="place place-${place}">${place ?? "–"}</span>
      ${avatar(name)}
      <span class="words"><b><bdi>${name}</bdi></b><small>${games ? `Won ${won}, lost ${lost}` : "No games yet"}</small></span>
      ${winBar(won, lost)}
      <span class="rating"><b>${measure.of(player) ?? "–"}</b><small>${measure.unit}</small></span>
    </a>
  </li>`;
}

/** @type {(players: Api.LadderRow[], measure: Measure) => unknown} */
function ladder(players, measure) {
  const figure = (/** @type {Api.LadderRow} */ player) => measure.of(player) ?? 0;
  const ranked = [...players].sort((a, b) => figure(b) - figure(a) || a.lost - b.lost);
  const rows = ranked.map((player, index) => ladderRow(player, figure(player) ? index + 1 : null, measure));
  const tabs = Object.entries(MEASURES).map(
    ([key, each]) =>
      html`<a class="button" href="#/players?by=${key}" aria-current=${each === measure ? "true" : nothing}>${each.title}</a>`,
  );
  return html`<nav class="pills" aria-label="What to rank by">${tabs}</nav>
    <ol class="panel entries" aria-label="The ladder">${rows}</ol>
    <p class="quiet">${measure.about}</p>`;
}

const nobody = html`<div class="panel empty-state">
  <span class="disc">${icon("trophy")}</span>
  <h2>Nobody is on the ladder yet</h2>
  <p class="quiet">Write two names on the picture before a game, and they appear here.</p>
  <a class="button primary" href="#/">Play a game</a>
</div>`;

/** @type {(visit: Visit) => Promise<Page>} */
export async function playersPage({ query }) {
  const { items } = await ask("GET /players");
  const measure = query.get("by") === "rating" ? MEASURES.rating : MEASURES.wins;
  const content = items.length ? ladder(items, measure) : nobody;
  return { draw: () => html`<div class="sheet narrow"><h1>Players</h1>${content}</div>` };
}
