// The evening on a television, between games: who is on and who is next, and the standings.

import { ask, following } from "../lib/api.js";
import { html, nothing } from "../vendor/lit.js";
import { highlightList, longest, podium, remark } from "./podium.js";
import { fitted } from "./table.js";

const MOST_ROWS = 16; // in one column

/** Lets the style sheet share a list out in columns, and size its rows to fit. */
function grid(/** @type {string[]} */ items) {
  const columns = Math.ceil(items.length / MOST_ROWS) || 1;
  return `--columns: ${columns}; --rows: ${Math.ceil(items.length / columns) || 1}; ${fitted(longest(items))}`;
}

/** @param {Api.EveningReport} evening */
const standings = ({ standings: rows, finished }) =>
  html`<section class="board-list" aria-label="Standings">
    <h2><span>Standings</span><span>Won–lost</span></h2>
    <ol .style=${grid(rows.map(({ name }) => name))}>
      ${rows.map(
        (row) => html`<li>
          <i>${row.place}</i><bdi>${row.name}</bdi>${rows.length > MOST_ROWS ? nothing : remark(row, finished)}
          <b>${row.won}–${row.lost}</b>
        </li>`,
      )}
    </ol>
  </section>`;

/** @param {Api.EveningReport} evening */
function whosOn({ form, pairings, camera, waiting, stage }) {
  const rows = pairings.map(
    ({ id, players: [one, two] }) =>
      html`<li class=${id === camera ? "filmed" : ""}><bdi>${one}</bdi><i>v</i><bdi>${two}</bdi></li>`,
  );
  const label = form === "winner-stays" ? "Then" : "Waiting";
  return html`<section class="board-list pairs" aria-label="Who is on">
    <h2><span>${stage}</span>${camera && rows.length > 1 ? html`<span>The first pair is at the camera</span>` : nothing}</h2>
    <ol .style=${grid(pairings.map(({ players }) => players.join("")))}>${rows}</ol>
    ${waiting.length ? html`<p><span>${label}:</span> ${waiting.join(", ")}</p>` : nothing}
  </section>`;
}

/**
 * Gives a function that draws the board. `ending` is that of the game which has just been won.
 * @param {() => void} redraw
 */
export function eveningBoard(redraw) {
  /** @type {(key: unknown, load: () => Promise<Api.EveningDetails>) => Api.EveningDetails | null} */
  const follow = following(redraw);

  /** @param {Api.EveningReport} evening */
  function ceremony(evening) {
    const details = follow(evening, () => ask("GET /evenings/{}", { id: evening.id }));
    return html`<section class="ceremony">${podium(evening)} ${highlightList(details?.highlights ?? [])}</section>`;
  }

  /** @type {(evening: Api.EveningReport, ending: Api.Ending | null) => unknown} */
  return (evening, ending) =>
    html`<section class="felt board" aria-label="The evening">
      <div class="cloth">
        <header>
          <p>${ending ? `${ending.title}. ${ending.margin}` : evening.title}</p>
          <h1 .style=${fitted(evening.announcement)}>${evening.announcement}</h1>
        </header>
        ${evening.finished && evening.played ? ceremony(evening) : whosOn(evening)} ${standings(evening)}
      </div>
    </section>`;
}
