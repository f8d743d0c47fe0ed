// The two names, written on the picture where the players sit.
import { changeSettings } from "../lib/api.js";
import { percent } from "../lib/format.js";
import { fieldOf } from "../lib/input.js";
import { html, nothing } from "../vendor/lit.js";
import { cardChip } from "./cards.js";

const USUAL_PLACES = [
  [0.5, 1],
  [0.5, 0],
];
const CHECK = 5; // seconds for which a card shows beside the name of whoever played it

/**
 * A name that saves itself when it is left, or at Enter. If that is refused, it goes back.
 * @param {string | null} name
 * @param {{ label: string, placeholder: string, save: (name: string) => Promise<unknown> }} field
 */
export function nameInput(name, { label, placeholder, save }) {
  /** @param {Event} event */
  async function saveTyped(event) {
    const input = fieldOf(event);
    if (!(await save(input.value))) input.value = name ?? "";
  }
  return html`<input
    aria-label=${label}
    placeholder=${placeholder}
    maxlength="40"
    autocomplete="off"
    spellcheck="false"
    list="known-players"
    dir="auto"
    .value=${name ?? ""}
    @change=${saveTyped}
    @keydown=${(/** @type {KeyboardEvent} */ event) => event.key === "Enter" && !event.isComposing && fieldOf(event).blur()}
  />`;
}

/** @param {Api.LadderRow[]} players */
export const knownPlayers = (players) =>
  html`<datalist id="known-players">${players.map(({ name }) => html`<option value=${name}></option>`)}</datalist>`;

/** Both fields' names: one may have been typed before the server has answered for the other. */
export const typedNames = (/** @type {string} */ within) =>
  [...document.querySelectorAll(`${within} input`)].map(
    (input) => /** @type {HTMLInputElement} */ (input).value,
  );

/** @type {(state: Api.LiveState, names: (string | null)[]) => unknown} */
export const nameTags = (state, names) =>
  state.players.map(({ seat, place }, index) => {
    const [x, y] = place ?? USUAL_PLACES[index];
    const played = state.calls.findLast(
      (call) => call.player === seat && call.card && !call.withdrawn && state.time - call.time < CHECK,
    );
    const field = {
      label: `${seat === 1 ? "Blue" : "Orange"} player’s name`,
      placeholder: "Who sits here?",
      save: () => changeSettings({ names: typedNames(".name-tag") }),
    };
    // Shifted by its own share too, so that a tag at the picture's edge stays inside it.
    const style = `--x: ${percent(x)}; --y: ${percent(y)}`;
    return html`<div class="name-tag seat-${seat} ${played ? "played" : ""}" .style=${style}>
      ${nameInput(names[index], field)} ${played?.card ? cardChip(played.card) : nothing}
    </div>`;
  });
