// Bringing videos and archives: dropping them, their progress, and how each ended.
import { bring, catchUp, changes, dismiss, isOver, jobs } from "../lib/bringing.js";
import { fieldOf } from "../lib/input.js";
import { html, nothing } from "../vendor/lit.js";
import { icon } from "./icons.js";

const SPEEDS = [
  ["", "The speed in its file"],
  ["1", "Normal speed"],
  ...[2, 4, 8, 16, 32].map((times) => [String(times), `Slow motion, ${times} times slower`]),
  ...[2, 4].map((times) => [String(1 / times), `Sped up, ${times} times faster`]),
];
/** @type {Record<string, string>} */
const STATES = {
  waiting: "Waiting its turn",
  copying: "Copying",
  working: "Refereeing",
  done: "Done",
  cancelled: "Cancelled; nothing was kept",
};
let slowed = "";

/** @param {FileList | null | undefined} files */
function bringAll(files) {
  for (const file of files ?? []) bring(file, slowed);
}

/**
 * A file may be dropped on any page. A lone one that went well is opened.
 * @param {() => void} redraw
 */
export function acceptDrops(redraw) {
  const onHistory = () => location.hash.startsWith("#/history");
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    bringAll(event.dataTransfer.files);
    if (!onHistory()) location.hash = "#/history";
  });
  changes.addEventListener("change", () => {
    const [job] = jobs;
    if (jobs.length === 1 && job.state === "done" && job.games.length && !job.text && onHistory()) {
      location.hash = `#/game/${job.games[0]}`;
      dismiss(job);
    }
    redraw();
  });
  catchUp();
}

/** @param {import("../lib/bringing.js").Job} job */
const dismissButton = (job) => html`<button class="plain" @click=${() => dismiss(job)}>Dismiss</button>`;

/**
 * Failures follow people to other pages, until they are dismissed.
 * @param {(text: unknown, buttons: unknown) => unknown} notice
 */
export const uploadNotices = (notice) =>
  jobs.filter((job) => job.state === "failed").map((job) => notice(job.text, dismissButton(job)));

/** @param {import("../lib/bringing.js").Job} job */
const jobRow = (job) =>
  html`<li class="job ${job.state}">
    <span class="words">
      <b>${job.name}</b>
      <small role=${job.state === "failed" ? "alert" : nothing}>${job.text ?? STATES[job.state]}</small>
    </span>
    ${job.games.map(
      (game, index) =>
        html`<a class="button" href="#/game/${game}">${job.games.length > 1 ? `Game ${index + 1}` : "Open"}</a>`,
    )}
    ${job.offers.map(({ label, act }) => html`<button @click=${act}>${label}</button>`)}
    ${
      isOver(job)
        ? dismissButton(job)
        : html`<progress value=${job.progress} aria-label=${job.name}></progress>
          <button class="plain" @click=${() => job.cancel()}>Cancel</button>`
    }
  </li>`;

export const uploadList = () =>
  jobs.length
    ? html`<ul class="panel jobs" aria-label="Files being brought in">${jobs.map(jobRow)}</ul>`
    : nothing;

export function dropZone() {
  /** @param {Event} event */
  function pick(event) {
    bringAll(fieldOf(event).files);
    fieldOf(event).value = "";
  }
  /** @param {Event} event */
  function setSpeed(event) {
    slowed = fieldOf(event).value;
  }
  return html`<section class="panel drop stack">
    <h2>Filmed a game?</h2>
    <p class="quiet">Drop the video anywhere, and it is refereed. An archive from another computer works too.</p>
    <label class="button">
      ${icon("upload")}Bring a video
      <input class="unseen" type="file" multiple accept="video/*,.mkv,.ts,.zip" @change=${pick} />
    </label>
    <details ?open=${slowed !== ""}>
      <summary>More</summary>
      <label class="field">
        <span>The video plays at</span>
        <select @change=${setSpeed}>
          ${SPEEDS.map(([value, text]) => html`<option value=${value} ?selected=${value === slowed}>${text}</option>`)}
        </select>
      </label>
    </details>
  </section>`;
}
