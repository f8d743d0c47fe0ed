// The rules in force, in words to agree on before the deal.
import { ask, following } from "../lib/api.js";
import { inGame } from "../lib/state.js";
import { layoutDrawing } from "../parts/drawings.js";
import { followSetup } from "../parts/rule-picker.js";
import { html, nothing } from "../vendor/lit.js";

/** @type {(visit: Visit) => Promise<Page>} */
export async function rulesPage(visit) {
  const setupOf = await followSetup(visit);
  const first = await ask("GET /rules");
  const follow = following(visit.redraw, first);

  /** @param {Api.LiveState} state */
  function draw(state) {
    const inForce = { rules: state.rules, ...(follow(state.rules, () => ask("GET /rules")) ?? first) };
    const { rules, explanation } = inGame(state) ? inForce : setupOf(state).choices;
    return html`<div class="sheet">
      <h1>${inGame(state) ? "The rules of this game" : "Agree before you deal"}</h1>
      ${inGame(state) && state.next_rules ? html`<p class="quiet">Your changes apply from the next game.</p>` : nothing}
      <div class="columns">
        <div class="felt illustration">${layoutDrawing(rules, "The cards as they are dealt")}</div>
        <section class="panel stack" aria-label="The rules">
          <ul class="lines">${explanation.map((line) => html`<li>${line}</li>`)}</ul>
          <div class="row"><a class="button" href="#/setup">Change the rules</a></div>
        </section>
      </div>
    </div>`;
  }
  return { draw };
}
