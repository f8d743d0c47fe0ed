// Tonight's evening as it goes, or a past one: its podium, standings and results.

import { ask, change, following } from "../lib/api.js";
import { confirmed } from "../lib/dialogs.js";
import { counted, day } from "../lib/format.js";
import { isLive } from "../lib/state.js";
import { sendResult, setPresence, standingsTable, upNow } from "../parts/evening.js";
import { saveFile } from "../parts/highlights.js";
import { icon } from "../parts/icons.js";
import { namesPicker } from "../parts/names-picker.js";
import { highlightList, podium } from "../parts/podium.js";
import { html, keyed, nothing } from "../vendor/lit.js";
import { rosterPage } from "./roster.js";

/** @param {Api.EveningDetails} evening */
const ceremony = (evening) =>
  html`<section class="felt ceremony" aria-label="The ending">
    <h2>${evening.announcement}</h2>
    ${podium(evening)} ${highlightList(evening.highlights)}
  </section>`;

/** @param {Api.EveningDetails} evening */
const keepsakes = ({ id }) =>
  html`<div class="row">
    <button @click=${() => print()}>${icon("print")}Print the sheet</button>
    <button @click=${() => saveFile(`/api/evenings/${id}/picture.png`)}>${icon("share")}Save a picture</button>
    <button @click=${() => saveFile(`/api/evenings/${id}/standings.csv`)}>${icon("download")}Export as CSV</button>
  </div>`;

/** @param {Api.EveningDetails} evening */
function resultList({ results, ended }) {
  /** @param {Api.PairingLine} result */
  function row(result) {
    const loser = result.players.find((name) => name !== result.winner) ?? "";
    const label = `Change the result of ${result.players.join(" v ")}`;
    return html`<li>
      <a href="#/game/${result.game}">
        <span><b><bdi>${result.winner}</bdi></b> beat <bdi>${loser}</bdi></span>
        <small>${result.round}${result.typed ? " · typed in" : ""}</small>
      </a>
      ${ended ? nothing : html`<button class="plain" aria-label=${label} @click=${() => sendResult(result, loser)}>Change</button>`}
    </li>`;
  }
  if (!results.length) return nothing;
  return html`<section class="panel results"><h2>Results</h2><ul>${[...results].reverse().map(row)}</ul></section>`;
}

/** @param {Api.EveningDetails} evening */
async function end({ id, finished, played }) {
  const sure =
    finished || (await confirmed("End the evening?", "End the evening", "The standings so far are final."));
  if (sure && (await change("DELETE /evening"))) location.hash = played ? `#/evening/${id}` : "#/roster";
}

/** @param {Api.EveningDetails} evening */
async function remove({ id }) {
  const sure = await confirmed(
    "Delete this evening?",
    "Delete this evening",
    "Its games stay in the history.",
  );
  if (sure && (await change("DELETE /evenings/{}", { id }))) location.hash = "#/evenings";
}

/** @type {(known: string[], redraw: () => void) => () => unknown} */
function latecomers(known, redraw) {
  let picker = namesPicker(known, redraw);

  /** @param {Event} event */
  async function join(event) {
    event.preventDefault();
    if (!(await setPresence(picker.names(), "here"))) return;
    known = known.filter((name) => !picker.names().includes(name));
    picker = namesPicker(known, redraw);
    redraw();
  }

  return () => html`<form class="panel folds" @submit=${join}>
    <details>
      <summary>Somebody has arrived</summary>
      <div class="stack">${keyed(picker, picker.draw())}<button class="primary" ?disabled=${!picker.names().length}>Add them</button></div>
    </details>
  </form>`;
}

/** @type {(evening: Api.EveningDetails, state: Api.LiveState, local: boolean) => unknown} */
function actions(evening, state, local) {
  if (evening.ended) {
    return html`${local ? html`<button class="warning" @click=${() => remove(evening)}>${icon("trash")}Delete…</button>` : nothing}
      <a class="button primary" href="#/roster">A new evening</a>`;
  }
  const ready = isLive(state) && !state.source?.simulated;
  const camera = ready
    ? html`<a class="button primary" href="#/play">${icon("play")}To the table</a>`
    : html`<a class="button primary" href="#/">${icon("camera")}Choose a camera</a>`;
  return html`<button @click=${() => end(evening)}>${icon("flag")}End the evening</button>
    ${local && !evening.finished ? camera : nothing}`;
}

/** @type {(visit: Visit) => Promise<Page>} */
export async function eveningPage(visit) {
  const tonight = (await ask("GET /state")).evening;
  const id = visit.id || tonight?.id;
  const page = await (id ? oneEvening(id, tonight, visit) : rosterPage(visit));
  if (id && id !== tonight?.id) return page;

  /** A page that is about tonight goes on to an evening that is started on another device. */
  function draw(/** @type {Api.LiveState} */ state) {
    const latest = state.evening?.id ?? 0;
    if (latest > (id ?? 0) && !visit.signal.aborted) location.replace(`#/evening/${latest}`);
    return page.draw(state);
  }

  return { draw };
}

/** @type {(id: number, tonight: Api.EveningReport | null, visit: Visit) => Promise<Page>} */
async function oneEvening(id, tonight, visit) {
  const load = () =>
    id === tonight?.id && !tonight.ended ? ask("GET /evening") : ask("GET /evenings/{}", { id });
  const [first, { local }, ladder] = await Promise.all([load(), ask("GET /settings"), ask("GET /players")]);
  const follow = following(visit.redraw, first);
  const others = ladder.items.filter((player) => !first.standings.some((row) => row.id === player.id));
  const arrivals = latecomers(
    others.map(({ name }) => name),
    visit.redraw,
  );

  /** @param {Api.LiveState} state */
  function draw(state) {
    const evening = follow(state.evening, load) ?? first;
    const { title, started, standings, finished, played, ended } = evening;
    return html`<div class="sheet evening">
      <header class="row apart">
        <div><h1>${title}</h1><p class="quiet">${day(started)} · ${counted(standings.length, "player")}</p></div>
        <div class="row">${actions(evening, state, local)}</div>
      </header>
      <div class="columns">
        <div class="stack">
          ${finished && played ? ceremony(evening) : upNow(evening)} ${finished ? keepsakes(evening) : nothing}
          ${ended ? nothing : arrivals()}
        </div>
        <div class="stack">${standingsTable(evening)} ${resultList(evening)} ${finished ? nothing : keepsakes(evening)}</div>
      </div>
    </div>`;
  }

  return { draw };
}
