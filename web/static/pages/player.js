// One player: whether they are getting faster, and how they do against each opponent.
import { ask, change } from "../lib/api.js";
import { choose, confirmed } from "../lib/dialogs.js";
import { seconds } from "../lib/format.js";
import { trendChart } from "../parts/charts.js";
import { icon } from "../parts/icons.js";
import { nameInput } from "../parts/name-tags.js";
import { avatar, winBar } from "../parts/people.js";
import { html, nothing } from "../vendor/lit.js";

/** @param {Api.Rivalry} rivalry */
const rivalryRow = ({ opponent: { id, name, won, lost }, sentence }) =>
  html`<li>
    <a class="entry" href="#/player/${id}">
      ${avatar(name)}
      <span class="words"><b>Against <bdi>${name}</bdi></b><small>${sentence}</small></span>
      ${winBar(won, lost)}<span class="rating"><b>${won}–${lost}</b></span>
    </a>
  </li>`;

/** @type {(player: Api.PlayerReply, others: Api.LadderRow[], reload: () => Promise<unknown>) => unknown} */
function management({ id, name }, others, reload) {
  /** @param {string} typed */
  const rename = async (typed) =>
    (await change("POST /players/{}", { id, body: { name: typed } })) && reload();
  async function merge() {
    const other = await choose(
      `Who is ${name} the same person as?`,
      others.map((value) => ({ label: value.name, value })),
    );
    const sure =
      other &&
      (await confirmed(
        `Count all of ${name}’s games as ${other.name}’s?`,
        "Merge them",
        "This cannot be undone.",
      ));
    if (other && sure && (await change("POST /players/{}", { id, body: { merge_into: other.id } }))) {
      location.hash = `#/player/${other.id}`;
    }
  }
  async function remove() {
    const sure = await confirmed(`Delete ${name}?`, "Delete this player", "Their games stay, under no name.");
    if (sure && (await change("DELETE /players/{}", { id }))) location.hash = "#/players";
  }
  return html`<div class="panel folds">
    <details>
      <summary>Rename, merge or delete</summary>
      <div class="row">
        ${nameInput(name, { label: "Name", placeholder: "Name", save: rename })}
        ${others.length ? html`<button @click=${merge}>Merge with another player…</button>` : nothing}
        <button class="warning" @click=${remove}>${icon("trash")}Delete…</button>
      </div>
    </details>
  </div>`;
}

/** @type {(visit: Visit) => Promise<Page>} */
export async function playerPage({ id, redraw }) {
  const load = () =>
    Promise.all([
      ask("GET /players/{}", { id }),
      ask("GET /players/{}/progress", { id }),
      ask("GET /players"),
      ask("GET /settings"),
    ]);
  let loaded = await load();
  async function reload() {
    loaded = await load();
    redraw();
    return loaded;
  }

  function draw() {
    const [player, progress, { items }, { local }] = loaded;
    const figures = {
      "Won–lost": `${player.won}–${player.lost}`,
      Rating: items.find((each) => each.id === id)?.rating,
      "Cards a minute": player.cards_a_minute?.toFixed(1),
      "Best reaction": seconds(player.best_reaction),
      "Longest run": player.longest_run,
    };
    return html`<div class="sheet">
      <section class="felt profile">
        <header>
          ${avatar(player.name)}
          <div><h1><bdi>${player.name}</bdi></h1><p>${progress.headline}</p></div>
        </header>
        <dl>${Object.entries(figures).map(([name, value]) => html`<div><dt>${name}</dt><dd>${value ?? "–"}</dd></div>`)}</dl>
      </section>
      <div class="columns thirds">
        ${progress.trends.map(
          (trend) => html`<section class="panel stack">
            <div><h2>${trend.title}</h2><p class="quiet">${trend.sentence}</p></div>
            ${trendChart(trend)}
          </section>`,
        )}
      </div>
      <div class="row apart">
        <h2>Head to head</h2>
        <a class="button" href="#/history?player=${id}">All their games</a>
      </div>
      ${
        progress.rivalries.length
          ? html`<ul class="panel entries">${progress.rivalries.map(rivalryRow)}</ul>`
          : html`<p class="panel quiet">No games against a named player yet.</p>`
      }
      ${
        local
          ? management(
              player,
              items.filter((each) => each.id !== id),
              reload,
            )
          : nothing
      }
    </div>`;
  }
  return { draw };
}
