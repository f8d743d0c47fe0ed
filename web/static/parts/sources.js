// Choosing what to look through.
import { messageOf, negotiate } from "../lib/api.js";
import { confirmed, dialog } from "../lib/dialogs.js";
import { fieldOf } from "../lib/input.js";
import { inGame } from "../lib/state.js";
import { html } from "../vendor/lit.js";
import { icon } from "./icons.js";

/** Why the last source could not be opened, for the guide to show. */
export let sourceTrouble = "";
addEventListener("hashchange", () => {
  if (location.hash !== "#/setup") sourceTrouble = "";
});

/** @type {(state: Api.LiveState, settings: Api.SettingsReply, source: string) => Promise<unknown>} */
async function mayLeave(state, settings, source) {
  const played = state.calls.some((call) => call.call === "play");
  const atStake = inGame(state) && played && !state.looking && !state.source?.simulated;
  if (!atStake || source === settings.source) return true;
  return confirmed("Leave the game that is being played?", "Leave it", "It is kept, with no winner.");
}

/**
 * The demo starts at once. Any other source is only looked at, in the guide.
 * @param {Api.LiveState} state
 * @param {Api.SettingsReply} settings
 * @param {string} source
 */
export async function openSource(state, settings, source) {
  if (!(await mayLeave(state, settings, source))) return;
  sourceTrouble = "";
  try {
    const body = source === "demo" ? { source } : { source, look: true };
    if (!(await negotiate("POST /settings", { body }))) return;
  } catch (error) {
    sourceTrouble = messageOf(error);
  }
  location.hash = source === "demo" && !sourceTrouble ? "#/play" : "#/setup";
}

/** The camera in use, or else the first. */
export function ownCamera(/** @type {Api.SettingsReply} */ { source, cameras }) {
  const numbers = cameras.map(({ number }) => String(number));
  return numbers.find((number) => number === source) ?? numbers[0] ?? "0";
}

/** @type {(state: Api.LiveState, settings: Api.SettingsReply) => Promise<void>} */
export async function chooseSource(state, settings) {
  let typed = "";
  /** @type {string | null} */
  const source = await dialog("Choose a camera", (close) => {
    /** @type {(picture: import("./icons.js").Icon, label: string, value: string) => unknown} */
    const option = (picture, label, value) =>
      html`<button class="option" @click=${() => close(value)}>${icon(picture)}<span>${label}</span></button>`;
    /** @param {Event} event */
    function submit(event) {
      event.preventDefault();
      close(typed.trim());
    }
    const form = html`<form class="row" @submit=${submit}>
      <label class="field">
        <span>A stream’s address, or a video’s path</span>
        <input
          required
          spellcheck="false"
          placeholder="rtsp://… or http://…"
          @input=${(/** @type {Event} */ event) => {
            typed = fieldOf(event).value;
          }}
        />
      </label>
      <button>Open</button>
    </form>`;
    return html`${settings.cameras.map(({ name, number }) => option("camera", name, String(number)))}
      ${option("phone", "A phone", "phone")} ${option("play", "The demo", "demo")}
      ${form}`;
  });
  if (source) await openSource(state, settings, source);
}
