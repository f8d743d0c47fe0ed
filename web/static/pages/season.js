// Past evenings, and the table that a year of them adds up to.

import { ask } from "../lib/api.js";
import { counted, day } from "../lib/format.js";
import { icon } from "../parts/icons.js";
import { html, nothing } from "../vendor/lit.js";

/** @param {Api.EveningLine} evening */
function eveningRow({ id, title, started, finished, players, played, winners }) {
  const outcome = finished
    ? winners.length
      ? `${winners.join(" and ")} won`
      : "No winner"
    : "Still going on";
  return html`<li>
    <a class="entry" href="#/evening/${id}">
      <span class="words">
        <b>${outcome}</b>
        <small>${day(started)} · ${title} · ${counted(players, "player")} · ${counted(played, "result")}</small>
      </span>
    </a>
  </li>`;
}

/** @type {(row: Api.SeasonRow, index: number) => unknown} */
const seasonRow = ({ id, name, won, lost, evenings, firsts }, index) =>
  html`<tr>
    <td><span class="place place-${index + 1}">${index + 1}</span></td>
    <th scope="row">
      <a href="#/player/${id}"><bdi>${name}</bdi></a>
      <small>${counted(evenings, "evening")}${firsts ? `, first in ${firsts}` : ""}</small>
    </th>
    <td><b>${won}</b></td>
    <td>${lost}</td>
  </tr>`;

/** @param {Api.Season} season */
const seasonView = ({ year, items, table }) =>
  html`<div class="columns season">
    <section class="panel">
      <table class="standings">
        <caption>The ${year} season</caption>
        <thead><tr><td></td><td></td><th scope="col">Won</th><th scope="col">Lost</th></tr></thead>
        <tbody>${table.map(seasonRow)}</tbody>
      </table>
    </section>
    <ul class="panel entries" aria-label="Evenings">${items.map(eveningRow)}</ul>
  </div>`;

const none = html`<div class="panel empty-state">
  <span class="disc">${icon("trophy")}</span>
  <h2>No evenings yet</h2>
  <p class="quiet">With three or more, speedref says who is next and keeps the standings.</p>
  <a class="button primary" href="#/roster">Start an evening</a>
</div>`;

/** @type {(visit: Visit) => Promise<Page>} */
export async function seasonPage({ query }) {
  const season = await ask("GET /evenings", { query: { year: query.get("year") ?? "" } });
  const years = season.years.map(
    (year) =>
      html`<a class="button" href="#/evenings?year=${year}" aria-current=${year === season.year ? "true" : nothing}>${year}</a>`,
  );
  const draw = () =>
    html`<div class="sheet">
      <h1>History</h1>
      <div class="row apart">
        <nav class="pills" aria-label="What to list">
          <a class="button" href="#/history">Games</a>
          <a class="button" href="#/history?of=matches">Matches</a>
          <a class="button" href="#/history?starred=true">Starred</a>
          <a class="button" href="#/evenings" aria-current="true">Evenings</a>
        </nav>
        ${years.length > 1 ? html`<nav class="pills" aria-label="Seasons">${years}</nav>` : nothing}
      </div>
      ${season.items.length ? seasonView(season) : none}
    </div>`;
  return { draw };
}
