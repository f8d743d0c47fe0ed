// Starting an evening: who is here, and how they take turns.

import { ask, change } from "../lib/api.js";
import { counted } from "../lib/format.js";
import { fieldOf } from "../lib/input.js";
import { icon } from "../parts/icons.js";
import { namesPicker } from "../parts/names-picker.js";
import { html, keyed, nothing } from "../vendor/lit.js";

/** @type {Record<Api.Form, [string, string]>} */
const FORMS = {
  "winner-stays": ["Winner stays on", "For a family. The next in line takes the loser’s seat."],
  "round-robin": ["Round robin", "Everybody meets everybody once."],
  swiss: ["Swiss", "A few rounds. Winners meet winners, and nobody is out."],
  knockout: ["Knockout", "Lose once and you are out, down to a final."],
};

/** @type {Partial<Record<Api.Form, { key: string, label: string, usual: string, values: number[] }>>} */
const OPTIONS = {
  "winner-stays": { key: "most_wins", label: "Most wins in a row", usual: "No limit", values: [2, 3, 4, 5] },
  swiss: { key: "rounds", label: "Rounds", usual: "Enough to find a winner", values: [3, 4, 5, 6, 7, 8, 9] },
};

/** @type {(visit: Visit) => Promise<Page>} */
export async function rosterPage({ redraw }) {
  const known = (await ask("GET /players")).items.map(({ name }) => name).sort((a, b) => a.localeCompare(b));
  const picker = namesPicker(known, redraw);
  /** @type {Api.Form} */
  let form = "winner-stays";
  /** @type {Record<string, number | null>} */
  const options = {};

  /** @param {Event} event */
  async function start(event) {
    event.preventDefault();
    const key = OPTIONS[form]?.key;
    const body = { players: picker.names(), form, ...(key && { [key]: options[key] }) };
    const evening = await change("POST /evening", { body });
    if (evening) location.hash = `#/evening/${evening.id}`;
  }

  /** @param {[string, [string, string]]} entry */
  function formButton([key, [title, sentence]]) {
    function pick() {
      form = /** @type {Api.Form} */ (key);
      redraw();
    }
    return html`<button type="button" class="form-choice" aria-pressed=${key === form} @click=${pick}>
      <b>${title}</b><small>${sentence}</small>
    </button>`;
  }

  function optionField() {
    const option = OPTIONS[form];
    if (!option) return nothing;
    /** @param {Event} event */
    const choose = (event) => {
      options[option.key] = Number(fieldOf(event).value) || null;
    };
    const choices = option.values.map(
      (value) => html`<option ?selected=${value === options[option.key]}>${value}</option>`,
    );
    return keyed(
      form,
      html`<label class="field">
        <span>${option.label}</span>
        <select @change=${choose}><option value="">${option.usual}</option>${choices}</select>
      </label>`,
    );
  }

  function draw() {
    const count = picker.names().length;
    return html`<form class="sheet roster" @submit=${start}>
      <div class="row apart"><h1>Who is here?</h1><a href="#/evenings">Past evenings</a></div>
      <div class="columns">
        <section class="panel stack" aria-label="The players">
          ${picker.draw()}
          <p class="quiet">People can join, sit out and leave at any time.</p>
        </section>
        <section class="stack" aria-label="How to take turns">
          <div class="form-choices">${Object.entries(FORMS).map(formButton)}</div>
          ${optionField()}
          <button class="primary large" ?disabled=${count < 2}>
            ${icon("play")}Start the evening${count ? ` with ${counted(count, "player")}` : ""}
          </button>
        </section>
      </div>
    </form>`;
  }

  return { draw };
}
