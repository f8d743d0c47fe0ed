// Where the data is, and backing it up and restoring it.
import { change } from "../lib/api.js";
import { catchUp, restoreBackup } from "../lib/bringing.js";
import { counted } from "../lib/format.js";
import { fieldOf } from "../lib/input.js";
import { html, nothing } from "../vendor/lit.js";
import { saveFile } from "./highlights.js";
import { icon } from "./icons.js";

/** @param {Event} event */
function restore(event) {
  for (const file of fieldOf(event).files ?? []) restoreBackup(file);
  location.hash = "#/history";
}

async function takeIn() {
  if (!(await change("POST /data/stray-videos"))) return;
  await catchUp();
  location.hash = "#/history";
}

/** @param {number} count */
const strayVideos = (count) =>
  html`<p class="quiet">This folder has ${counted(count, "video")} that the history does not know.</p>
    <div class="row"><button @click=${takeIn}>${icon("film")}Take the video in again</button></div>`;

/** @param {Api.DataFolder} data */
export const backupPanel = ({ folder, stray_videos: strays }) =>
  html`<section class="panel stack">
    <h2>Backup</h2>
    <p class="quiet">Your games are kept in <code class="path">${folder}</code>.</p>
    <div class="row">
      <button @click=${() => saveFile("/api/backup.zip")}>${icon("download")}Back up everything</button>
      <label class="button">
        ${icon("upload")}Restore a backup
        <input class="unseen" type="file" accept=".zip" @change=${restore} />
      </label>
    </div>
    <p class="quiet">Restoring adds what is missing, and removes nothing.</p>
    ${strays ? strayVideos(strays) : nothing}
  </section>`;
