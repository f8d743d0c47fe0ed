// A stored game's housekeeping: who played and when, getting it out, and deleting it.
import { change } from "../lib/api.js";
import { choose, confirmed, toast } from "../lib/dialogs.js";
import { counted, seconds } from "../lib/format.js";
import { fieldOf } from "../lib/input.js";
import { html, nothing } from "../vendor/lit.js";
import { saveFile } from "./highlights.js";
import { icon } from "./icons.js";
import { nameInput, typedNames } from "./name-tags.js";
import { offerReport } from "./report.js";

/** @typedef {(changes: object) => Promise<unknown>} Save */

/** @type {(game: Api.GameDetails, save: Save) => unknown} */
export function whoPlayed(game, save) {
  const known = game.players.map((name, seat) => (game.player_ids[seat] ? name : null));
  const swap = () => save({ names: [...known].reverse() });

  /** Typing the other seat's name says that the two sat the other way round. */
  function saveTyped() {
    const [one, two = ""] = typedNames(".who");
    const isTwice = one.trim() && one.trim().toLowerCase() === two.trim().toLowerCase();
    return isTwice && known.some(Boolean) ? swap() : save({ names: [one, two] });
  }

  const seats = game.players.map((name, seat) => {
    if (seat && game.against) return html`<b class="of-2"><bdi>${name}</bdi></b>`;
    const label = `${seat ? "Orange" : "Blue"} player’s name`;
    const field = { label, placeholder: "Add a name", save: saveTyped };
    return html`<span class="seat-${seat + 1}">${nameInput(known[seat], field)}</span>`;
  });
  const swapButton = html`<button class="plain" @click=${swap}>${icon("swap")}Swap the names</button>`;
  return html`<div class="who">${seats}</div>
    ${game.against || !known.some(Boolean) ? nothing : swapButton}`;
}

/** A moment as a date field holds it: in local time, to the minute. */
function localTime(/** @type {string} */ moment) {
  const date = new Date(moment);
  return new Date(date.getTime() - 60_000 * date.getTimezoneOffset()).toISOString().slice(0, 16);
}

/** @type {(game: Api.GameDetails, save: Save) => unknown} */
export function whenFilmed(game, save) {
  /** @param {Event} event */
  async function saveTyped(event) {
    const input = fieldOf(event);
    if (input.value === localTime(game.started)) return;
    const saved = input.value && (await save({ started: new Date(input.value).toISOString() }));
    if (!saved) input.value = localTime(game.started);
  }
  return html`<label class="field">
    <span>Filmed on</span>
    <input type="datetime-local" .value=${localTime(game.started)} @blur=${saveTyped} />
  </label>`;
}

/** @type {[string, (own: Api.Figures) => unknown][]} */
const FIGURES = [
  ["Cards played", (own) => own.plays],
  ["Cards a minute", (own) => own.cards_a_minute ?? "–"],
  ["Usual reaction", (own) => seconds(own.median_reaction)],
  ["Best reaction", (own) => seconds(own.best_reaction)],
  ["Longest run", (own) => own.longest_run],
  ["Fouls", (own) => own.fouls],
];

/** @param {Api.GameDetails} game */
export const figuresTable = ({ players, figures }) =>
  html`<table class="figures">
    <thead>
      <tr>
        <td></td>
        ${players.map((name, seat) => html`<th scope="col" class="of-${seat + 1}"><bdi>${name}</bdi></th>`)}
      </tr>
    </thead>
    <tbody>
      ${FIGURES.map(
        ([title, figure]) =>
          html`<tr><th scope="row">${title}</th>${figures.map((own) => html`<td>${figure(own)}</td>`)}</tr>`,
      )}
    </tbody>
  </table>`;

/** @type {(game: Api.GameDetails, reload: () => unknown) => Promise<void>} */
export async function deleteSomething(game, reload) {
  const games = game.session_games.length;
  const whole = `all ${counted(games, "game")} of this session`;
  /** @type {{ what: string, route: "DELETE /games/{}" | "DELETE /games/{}/videos" | "DELETE /sessions/{}" | "DELETE /sessions/{}/videos", id: string | number, offered: unknown }[]} */
  const options = [
    {
      what: "only this game’s video",
      route: "DELETE /games/{}/videos",
      id: game.id,
      offered: game.videos.length,
    },
    { what: "this game", route: "DELETE /games/{}", id: game.id, offered: true },
    {
      what: `the video of ${whole}`,
      route: "DELETE /sessions/{}/videos",
      id: game.session,
      offered: games > 1,
    },
    { what: whole, route: "DELETE /sessions/{}", id: game.session, offered: games > 1 },
  ];
  const offered = options.filter((option) => option.offered);
  const warning = "This cannot be undone.";
  const choice =
    offered.length > 1
      ? await choose(
          "What should be deleted?",
          offered.map((value) => ({ label: `Delete ${value.what}`, value, danger: true })),
          warning,
        )
      : (await confirmed("Delete this game?", "Delete this game", warning)) && offered[0];
  const reply = choice && (await change(choice.route, { id: choice.id }));
  if (!choice || !reply) return;
  toast(reply.freed < 1e5 ? "Deleted." : `Deleted, which freed ${(reply.freed / 1e6).toFixed(1)} MB.`);
  if (choice.route.endsWith("videos")) reload();
  else location.hash = "#/history";
}

/**
 * @param {Api.GameDetails} game
 * @param {{ local: boolean, reload: () => unknown, changeResult: () => unknown }} page
 */
export function housekeeping(game, { local, reload, changeResult }) {
  /** @type {(text: string, file: string) => unknown} */
  const exporter = (text, file) =>
    html`<button @click=${() => saveFile(`/api/sessions/${game.session}/${file}`)}>${icon("download")}${text}</button>`;
  return html`<div class="row">
    <button @click=${changeResult}>${icon("flag")}Change the result</button>
    ${exporter("Export an archive", "archive.zip")} ${exporter("Export the cards as CSV", "sightings.csv")}
    <button @click=${() => offerReport(game.id)}>${icon("warning")}Report a wrong call</button>
    ${local ? html`<button class="warning" @click=${() => deleteSomething(game, reload)}>${icon("trash")}Delete…</button>` : nothing}
  </div>`;
}
