// How an evening stands or ended, with nothing to press: the podium and the standings.

import { counted } from "../lib/format.js";
import { html, nothing } from "../vendor/lit.js";
import { fitted } from "./table.js";

/** @type {Partial<Record<Api.Presence, string>>} */
const ABSENCES = { sitting_out: "sitting out", left: "left" };

/** @param {string[]} texts */
export const longest = (texts) => texts.reduce((a, b) => (b.length > a.length ? b : a), "");

/** @param {Api.EveningReport} evening */
export const podium = (evening) =>
  html`<ol class="podium" aria-label="The podium">
    ${evening.podium.map(
      ({ name, place, won }) =>
        html`<li class="step-${place}">
          <bdi .style=${fitted(longest(name.split(" ")))}>${name}</bdi><span><b>${place}</b>${counted(won, "win")}</span>
        </li>`,
    )}
  </ol>`;

/** @param {Api.Highlight[]} highlights */
export const highlightList = (highlights) =>
  html`<dl class="night-facts">
    ${highlights.map(({ title, value, text }) => html`<div><dt>${title}</dt><dd><b>${value}</b><bdi>${text}</bdi></dd></div>`)}
  </dl>`;

/** What a row has besides its wins and losses. */
export function remark(/** @type {Api.StandingRow} */ { presence, points, won, byes }, finished = false) {
  const walkovers = points - won - byes;
  const remarks = [
    byes && `+ ${counted(byes, "bye")}`,
    walkovers && `+ ${counted(walkovers, "walkover")}`,
    !finished && ABSENCES[presence],
  ];
  const text = remarks.filter(Boolean).join(", ");
  return text ? html`<small>${text}</small>` : nothing;
}
