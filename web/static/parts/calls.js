// Calls as a list.
import { clock } from "../lib/format.js";
import { html, nothing, repeat } from "../vendor/lit.js";
import { cardChip } from "./cards.js";
import { icon } from "./icons.js";

/** @type {Record<string, import("./icons.js").Icon | undefined>} */
const ICONS = {
  flip: "flip",
  play: "check",
  foul: "cross",
  late: "late",
  unsure: "query",
  take_back: "back",
  stall: "pause",
  reshuffle: "swap",
  win: "trophy",
  no_win: "flag",
  abandon: "flag",
  claim: "query",
  round: "flag",
  took: "download",
  disputed: "query",
  flip_owed: "flip",
  lost_track: "query",
  mixed_deck: "warning",
  lost: "warning",
};

/** @param {string} kind */
export const callIcon = (kind) => (ICONS[kind] ? icon(ICONS[kind]) : nothing);

/** @type {(call: Api.CallReport, names: string[]) => unknown} */
export const callWords = (call, names) =>
  html`<span class="words">
    <b>${call.title}${call.player ? ":" : ""}</b>
    ${call.player ? html`<bdi class="of-${call.player}">${names[call.player - 1]}</bdi>` : nothing}
    <small>${call.detail}${call.withdrawn ? " (withdrawn)" : ""}</small>
  </span>`;

/** @typedef {{ names: string[], zero: number, chosen?: number, label: string }} View */

/** @type {(call: Api.CallReport, view: View, onTap: (call: Api.CallReport) => unknown) => unknown} */
const row = (call, { names, zero, chosen }, onTap) =>
  html`<li class="call ${call.call} ${call.withdrawn ? "withdrawn" : ""}">
    <button
      data-key=${call.id}
      aria-current=${call.id === chosen ? "true" : nothing}
      ?disabled=${call.withdrawn}
      @click=${() => onTap(call)}
    >
      ${call.card ? cardChip(call.card) : html`<span class="sign">${callIcon(call.call)}</span>`}
      ${callWords(call, names)}
      <time>${clock(call.time - zero)}</time>
    </button>
  </li>`;

/**
 * The calls that stand, in the order given. Withdrawn ones are one tap further in.
 * @param {Api.CallReport[]} calls
 * @param {View} view
 * @param {(call: Api.CallReport) => unknown} onTap
 */
export function callList(calls, view, onTap) {
  /** @param {Api.CallReport[]} some */
  const rows = (some) =>
    repeat(
      some,
      (call) => call.id,
      (call) => row(call, view, onTap),
    );
  const withdrawn = calls.filter((call) => call.withdrawn);
  const aside = html`<li class="second-thoughts">
    <details>
      <summary>Withdrawn calls (${withdrawn.length})</summary>
      <ol aria-label="Withdrawn calls">${rows(withdrawn)}</ol>
    </details>
  </li>`;
  return html`<ol class="calls" aria-label=${view.label}>
    ${rows(calls.filter((call) => !call.withdrawn))} ${withdrawn.length ? aside : nothing}
  </ol>`;
}
