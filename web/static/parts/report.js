// Saving a report of a game that speedref got wrong.
import { ask, messageOf } from "../lib/api.js";
import { dialog, toast } from "../lib/dialogs.js";
import { fixedGame, forgetFix } from "../lib/fixed.js";
import { html, nothing } from "../vendor/lit.js";
import { saveFile } from "./highlights.js";
import { icon } from "./icons.js";

/** @param {number} game */
export async function offerReport(game) {
  const report = await ask("GET /games/{}/report", { id: game }).catch((error) => toast(messageOf(error)));
  if (!report) return;
  const picture = html`<img class="glimpse" src="/api/games/${game}/report.jpg" alt="All that the video shows" />`;
  const wanted = await dialog(
    "Save a report",
    (close) => html`${report.has_video ? picture : nothing}
      <ul class="lines">${report.holds.map((line) => html`<li>${line}</li>`)}</ul>
      <p class="quiet">
        It has no names, sound, room or addresses, and nothing is sent anywhere. To help mend speedref, attach
        it to an issue where the project is hosted.
      </p>
      <button class="primary" @click=${() => close(true)}>${icon("download")}Save the file</button>`,
  );
  if (!wanted) return;
  forgetFix();
  toast("Making the report…");
  await saveFile(`/api/games/${game}/report.zip`);
}

/** It stays until it is answered, or the page is left. */
export function reportOffer() {
  const game = fixedGame();
  if (!game) return nothing;
  return html`<p class="notice offer">
    <span>Was speedref wrong? A report helps to mend it.</span>
    <button @click=${() => offerReport(game)}>Save a report</button>
    <button class="plain" @click=${forgetFix}>Not now</button>
  </p>`;
}
