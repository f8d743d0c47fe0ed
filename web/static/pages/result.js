// The result screen of a stored game.
import { ask, change } from "../lib/api.js";
import { endingView } from "../parts/ending.js";
import { highlightsButton } from "../parts/highlights.js";
import { icon } from "../parts/icons.js";
import { html } from "../vendor/lit.js";

/** @type {(visit: Visit) => Promise<Page>} */
export async function resultPage({ id, redraw }) {
  const load = () => ask("GET /games/{}/ending", { id });
  let ending = await load();
  const highlights = highlightsButton(redraw);
  /** @param {Command} body */
  async function obey(body) {
    await change("POST /games/{}/commands", { id, body });
    ending = await load();
    redraw();
  }
  const footer = () => html`<a class="button" href="#/game/${id}">${icon("play")}Replay</a>${highlights(id)}`;
  return { draw: () => html`<div class="alone">${endingView(ending, footer(), obey)}</div>` };
}
