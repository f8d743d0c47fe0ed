// What is rarely needed: recording, backups, other screens, the look of the pages, and the keys.
import { ask, change, changeSettings } from "../lib/api.js";
import { confirmed, toast } from "../lib/dialogs.js";
import { fieldOf } from "../lib/input.js";
import { chosenTheme, setTheme } from "../lib/theme.js";
import { backupPanel } from "../parts/backup.js";
import { icon } from "../parts/icons.js";
import { pairingCode } from "../parts/pairing.js";
import { html, nothing } from "../vendor/lit.js";

const RECORDING = { table: "The table only", full: "The whole picture", off: "No video" };
const THEMES = { "": "As the system", light: "Light", dark: "Dark" };
const KEYS = {
  N: "No foul",
  C: "Wrong card",
  P: "Wrong player",
  F: "That was a flip",
  A: "Add a missed card",
  X: "Remove the call",
  U: "Undo the last fix",
  B: "Pause or resume",
  "1 2": "Blue or orange called “Speed!”",
  "Q W": "Blue or orange won",
  G: "Abandon the game",
};

/** @type {(label: string, options: Record<string, string>, chosen: string, pick: (value: string) => unknown) => unknown} */
const pills = (label, options, chosen, pick) =>
  html`<div class="pills" role="group" aria-label=${label}>
    ${Object.entries(options).map(
      ([value, text]) =>
        html`<button aria-pressed=${value === chosen} @click=${() => pick(value)}>${text}</button>`,
    )}
  </div>`;

/** @type {(visit: Visit) => Promise<Page>} */
export async function settingsPage({ redraw }) {
  let settings = await ask("GET /settings");
  const data = settings.local ? await ask("GET /data") : null;
  /** @type {ReturnType<typeof pairingCode> | null} */
  let pairing = null;

  /** @param {object} changes */
  async function save(changes) {
    settings = (await changeSettings(changes)) ?? settings;
    redraw();
  }
  /** @param {Event} event */
  function saveSize(event) {
    const field = fieldOf(event);
    if (field.checkValidity()) return save({ video_gigabytes: Number(field.value) });
    field.value = String(settings.video_gigabytes);
    toast(`Type a size from ${field.min} to ${field.max} gigabytes. It is still ${field.value}.`);
  }

  function pair() {
    pairing = pairingCode(redraw);
    redraw();
  }
  async function unpair() {
    const sure = await confirmed(
      "Unpair every phone and tablet?",
      "Unpair them",
      "Each must scan the code again.",
    );
    if (!sure || !(await change("DELETE /pairing"))) return;
    pairing = null;
    toast("No device is paired now.");
    redraw();
  }
  /** @param {string} theme */
  function pickTheme(theme) {
    setTheme(theme);
    redraw();
  }

  const recording = () =>
    html`<section class="panel stack">
      <h2>Recording</h2>
      <p class="quiet">Video makes the replays and highlights. It has no sound, and stays on this computer.</p>
      ${pills("What is recorded", RECORDING, settings.recording, (value) => save({ recording: value }))}
      <label class="field">
        <span>Gigabytes to keep; the oldest video goes first, unless its game has a star</span>
        <input
          type="number"
          required
          min="0.001"
          max="100000"
          step="any"
          .value=${String(settings.video_gigabytes)}
          @change=${saveSize}
        />
      </label>
    </section>`;

  const screens = () =>
    html`<section class="panel stack">
      <h2>Other screens</h2>
      <div class="row">
        <a class="button" href="/tv">${icon("tv")}Big-screen view</a>
        ${settings.local && !pairing ? html`<button @click=${pair}>${icon("phone")}Pair a phone or tablet</button>` : nothing}
        ${settings.local ? html`<button class="plain" @click=${unpair}>Unpair all</button>` : nothing}
      </div>
      ${pairing?.("Choose to be the remote control, the scoreboard or the camera.")}
      <p class="quiet">For OBS, add a browser source at <a href="/overlay">${location.origin}/overlay</a>.</p>
    </section>`;

  const draw = () =>
    html`<div class="sheet">
      <h1>Settings</h1>
      <div class="columns">
        <div class="stack">${settings.local ? recording() : nothing} ${data ? backupPanel(data) : nothing} ${screens()}</div>
        <div class="stack">
          <section class="panel stack">
            <h2>Look</h2>
            ${pills("Light or dark", THEMES, chosenTheme(), pickTheme)}
          </section>
          <section class="panel stack">
            <h2>Keys during play</h2>
            <dl class="shortcuts">
              ${Object.entries(KEYS).map(
                ([keys, text]) =>
                  html`<dt>${keys.split(" ").map((key) => html`<kbd>${key}</kbd>`)}</dt><dd>${text}</dd>`,
              )}
            </dl>
          </section>
        </div>
      </div>
    </div>`;
  return { draw };
}
