// The evening as a phone or a laptop works it: who is on, sending a result, and the standings.

import { change } from "../lib/api.js";
import { choose } from "../lib/dialogs.js";
import { html, nothing } from "../vendor/lit.js";
import { icon } from "./icons.js";
import { remark } from "./podium.js";

/** @type {(names: string[], presence: Api.Presence) => Promise<unknown>} */
export const setPresence = (players, presence) =>
  change("POST /evening/players", { body: { players, presence } });

/** @param {string} name */
const skip = (name) => change("POST /evening/skip", { body: { name } });

/** @type {(pairing: Api.PairingLine, winner: string) => Promise<void>} */
export async function sendResult({ id: pairing, players, winner: before }, winner) {
  const loser = players.find((name) => name !== winner);
  const label = before ? "Change the result" : "Send the result";
  if (await choose(`${winner} beat ${loser}?`, [{ label, value: true }])) {
    await change("POST /evening/results", { body: { pairing, players, winner } });
  }
}

/** @type {(evening: Api.EveningReport, row: Api.StandingRow) => Promise<void>} */
async function offerComingsAndGoings({ form }, { name, presence }) {
  const here = presence === "here";
  const options = [
    here && form === "winner-stays" && { label: "Skip a turn", value: () => skip(name) },
    here && { label: "Sit out", value: () => setPresence([name], "sitting_out") },
    !here && { label: "Back in", value: () => setPresence([name], "here") },
    presence !== "left" && { label: "Leave for the night", value: () => setPresence([name], "left") },
  ];
  const act = await choose(
    name,
    options.filter((option) => option !== false),
  );
  await act?.();
}

/** @type {(evening: Api.EveningReport, pairing: Api.PairingLine) => unknown} */
function whereTheyPlay({ form, camera }, { id, round }) {
  if (form === "winner-stays") return nothing;
  const call = () => change("POST /evening/camera", { body: { pairing: id } });
  return html`<div class="where">
    <small>${form === "knockout" ? round : nothing}</small>
    ${id === camera ? html`<b>${icon("camera")}At the camera</b>` : html`<button class="plain" @click=${call}>Move to the camera</button>`}
  </div>`;
}

/** @type {(evening: Api.EveningReport, pairing: Api.PairingLine) => unknown} */
function pairingCard(evening, pairing) {
  const [one, two] = pairing.players.map(
    (name) =>
      html`<button aria-label="${name} won" @click=${() => sendResult(pairing, name)}><bdi>${name}</bdi></button>`,
  );
  return html`<li class="pair">${one}<span class="quiet">v</span>${two}${whereTheyPlay(evening, pairing)}</li>`;
}

/** Whoever has just been called may not be ready. */
function excuses(/** @type {Api.EveningReport} */ { next: [pair], stays }) {
  const called = (pair ?? []).filter((name) => name !== stays);
  return called.map(
    (name) => html`<div class="row centred">
      <button @click=${() => skip(name)}>${icon("next")}<span>Skip <bdi>${name}</bdi></span></button>
      <button @click=${() => setPresence([name], "sitting_out")}>${icon("pause")}<span><bdi>${name}</bdi> sits out</span></button>
    </div>`,
  );
}

/** @param {Api.EveningReport} evening */
export function upNow(evening) {
  const { form, pairings, waiting, stage, announcement } = evening;
  const inTurn = form === "winner-stays";
  return html`<section class="felt up-now" aria-label="Who is on">
    <h2>${inTurn || !pairings.length ? announcement : stage}</h2>
    <ul>${pairings.map((pairing) => pairingCard(evening, pairing))}</ul>
    ${pairings.length ? html`<p class="quiet hint">At a table with no camera, tap the winner.</p>` : nothing}
    ${inTurn ? excuses(evening) : nothing}
    ${waiting.length ? html`<p><span class="quiet">${inTurn ? "In line" : "Waiting"}:</span> ${waiting.join(", ")}</p>` : nothing}
  </section>`;
}

/** @param {Api.EveningReport} evening */
export function standingsTable(evening) {
  /** @param {Api.StandingRow} row */
  const more = (row) =>
    html`<td class="more">
      <button class="plain" aria-label="Skip, sit out or leave: ${row.name}" @click=${() => offerComingsAndGoings(evening, row)}>•••</button>
    </td>`;
  /** @param {Api.StandingRow} row */
  const line = (row) =>
    html`<tr>
      <td><span class="place ${row.won ? `place-${row.place}` : ""}">${evening.played ? row.place : "–"}</span></td>
      <th scope="row"><bdi>${row.name}</bdi> ${remark(row, evening.finished)}</th>
      <td><b>${row.won}</b></td>
      <td>${row.lost}</td>
      ${evening.ended ? nothing : more(row)}
    </tr>`;
  return html`<section class="panel">
    <table class="standings">
      <caption>Standings</caption>
      <thead>
        <tr><td></td><td></td><th scope="col">Won</th><th scope="col">Lost</th></tr>
      </thead>
      <tbody>${evening.standings.map(line)}</tbody>
    </table>
  </section>`;
}

/** That the evening has seated the players, wherever a game is set up. */
export const eveningStrip = (/** @type {Api.EveningReport} */ { title, announcement }) =>
  html`<p class="row opponent">
    <span>${title}. <b>${announcement}</b></span>
    <a class="button" href="#/evening">Change who is on</a>
  </p>`;
