// Past games and matches, by day.
import { ask, following } from "../lib/api.js";
import { jobs } from "../lib/bringing.js";
import { clock, counted, day, hour } from "../lib/format.js";
import { fieldOf } from "../lib/input.js";
import { saveFile } from "../parts/highlights.js";
import { icon } from "../parts/icons.js";
import { matchLength } from "../parts/table.js";
import { dropZone, uploadList } from "../parts/uploads.js";
import { html, nothing } from "../vendor/lit.js";

/** @type {Record<string, string>} */
const KINDS = { demo: "demo", video: "from a video", typed: "typed in" };

/** @type {(players: string[], winner: string | null, middle: string) => unknown} */
function versus(players, winner, middle) {
  const [one, two] = players.map(
    (name) =>
      html`<bdi class=${name === winner ? "won" : ""}>${name === winner ? icon("trophy") : nothing}${name}</bdi>`,
  );
  return html`<span class="versus">${one} <span class="quiet">${middle}</span> ${two}</span>`;
}

/** @param {Api.GameLine} game */
function outcome({ winner, points, result }) {
  if (winner) return `${winner} won${points ? ` by ${counted(points, "card")}` : ""}`;
  if (result === "disputed") return "Does the win stand?";
  return result === "abandon" ? "Abandoned" : "No winner";
}

/** @param {Api.GameLine} game */
function gameRow(game) {
  const rounds = game.rounds && game.rounds > 1 && counted(game.rounds, "round");
  const level = game.against && (Number(game.against) ? `level ${game.against}` : game.against);
  const facts = [
    outcome(game),
    game.kind !== "typed" && clock(game.seconds),
    rounds,
    game.rules,
    KINDS[game.kind],
    level,
  ];
  return html`<li>
    <a class="entry" href="#/game/${game.id}">
      <span class="words">
        ${versus(game.players, game.winner, "v")}<small>${facts.filter(Boolean).join(" · ")}</small>
      </span>
      ${game.starred ? html`<span class="starred" role="img" aria-label="Starred">${icon("star")}</span>` : nothing}
      <time>${hour(game.started)}</time>
    </a>
  </li>`;
}

/** @param {Api.MatchLine} match */
const matchRow = (match) =>
  html`<li class="entry">
    <span class="words">
      ${versus(match.players, match.winner, match.score.join("–"))}
      <small>${matchLength(match.form, match.target)} · ${match.winner ? `${match.winner} won` : "No winner"}</small>
    </span>
    <span class="row">
      ${match.games.map(
        (game, index) =>
          html`<a class="button round" href="#/game/${game}" aria-label="Game ${index + 1}">${index + 1}</a>`,
      )}
    </span>
  </li>`;

/** @param {(Api.GameLine | Api.MatchLine)[]} items */
const byDay = (items) =>
  [...new Set(items.map((item) => day(item.started)))].map(
    (title) => html`<section class="stack day">
      <h2>${title}</h2>
      <ul class="panel entries">
        ${items.filter((item) => day(item.started) === title).map((item) => ("form" in item ? matchRow(item) : gameRow(item)))}
      </ul>
    </section>`,
  );

/** @param {boolean} searched */
const nothingFound = (searched) =>
  html`<div class="panel empty-state">
    <span class="disc">${icon(searched ? "search" : "film")}</span>
    <h2>${searched ? "Nothing matches that" : "No games yet"}</h2>
    <p class="quiet">${searched ? "Try a name, or a date such as “25 Dec” or “yesterday”." : "Every game you play is kept here, with its replay."}</p>
    <a class="button primary" href=${searched ? "#/history" : "#/"}>${searched ? "Show everything" : "Play a game"}</a>
  </div>`;

/** @type {(visit: Visit) => Promise<Page>} */
export async function historyPage({ query: asked, redraw }) {
  const { of = "games", ...query } = Object.fromEntries(asked);
  const load = () => ask(of === "matches" ? "GET /matches" : "GET /games", { query });
  const [first, player] = await Promise.all([
    load(),
    query.player && ask("GET /players/{}", { id: query.player }),
  ]);
  const follow = following(redraw, first);
  /** @param {Record<string, string | number>} changes */
  function address(changes) {
    const wanted = Object.entries({ of, ...query, page: "", ...changes }).filter(([, value]) => value);
    return `#/history?${new URLSearchParams(wanted.map(([key, value]) => [key, String(value)]))}`;
  }
  /** @param {Event} event */
  function search(event) {
    event.preventDefault();
    location.hash = address({ q: fieldOf(event).querySelector("input")?.value ?? "" });
  }
  /** @type {(text: string, current: boolean, changes: Record<string, string>) => unknown} */
  const tab = (text, current, changes) =>
    html`<a class="button" href=${address(changes)} aria-current=${current ? "true" : nothing}>${text}</a>`;

  /** @param {Api.LiveState} state */
  function draw(state) {
    const { items, page, more } =
      follow([state.game_id, state.winner, jobs.map((job) => [job.games, job.text])], load) ?? first;
    const exportResults = () => saveFile(`/api/results.csv?${new URLSearchParams(query)}`);
    return html`<div class="sheet">
      <h1>${player ? html`<bdi>${player.name}</bdi>’s games` : "History"}</h1>
      <div class="columns wide">
        <div class="stack">
          <div class="row apart">
            <nav class="pills" aria-label="What to list">
              ${tab("Games", of !== "matches" && !query.starred, { of: "games", starred: "" })}
              ${tab("Matches", of === "matches", { of: "matches", starred: "" })}
              ${tab("Starred", Boolean(query.starred), { of: "games", starred: "true" })}
              <a class="button" href="#/evenings">Evenings</a>
            </nav>
            <form class="search" role="search" @submit=${search}>
              <input type="search" aria-label="Search" placeholder="A name or a date" .value=${query.q ?? ""} />
              <button class="tool" aria-label="Search">${icon("search")}</button>
            </form>
          </div>
          ${uploadList()} ${items.length ? byDay(items) : nothingFound(Boolean(query.q || query.starred || player))}
          <nav class="row centred" aria-label="Pages of results">
            ${page > 1 ? html`<a class="button" href=${address({ page: page - 1 })}>Newer</a>` : nothing}
            ${more ? html`<a class="button" href=${address({ page: page + 1 })}>Older</a>` : nothing}
          </nav>
        </div>
        <div class="stack">
          ${dropZone()}
          ${items.length ? html`<button class="plain" @click=${exportResults}>${icon("download")}Export the results as CSV</button>` : nothing}
        </div>
      </div>
    </div>`;
  }
  return { draw };
}
