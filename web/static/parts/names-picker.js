// Saying who is here: known players to tick, and a box for new names or a pasted list.

import { fieldOf } from "../lib/input.js";
import { html, nothing } from "../vendor/lit.js";
import { icon } from "./icons.js";

const LIST_MARK = /^\s*(?:\d{1,2}[.)]|[-*•])\s+/;

/** One a line, or with commas between them if they are all on one line. */
export function namesIn(/** @type {string} */ text) {
  const lines = text.split(/[\r\n]+/).filter((line) => line.trim());
  const pieces = lines.length > 1 ? lines : text.split(/[,;\t]/);
  return pieces
    .map((piece) => piece.replace(LIST_MARK, "").replace(/^[\s,;]+|[\s,;]+$/g, ""))
    .filter(Boolean);
}

/**
 * `names` gives the ticked ones in the order of ticking, and then the typed ones.
 * @param {string[]} known
 * @param {() => void} redraw
 */
export function namesPicker(known, redraw) {
  /** @type {Set<string>} */
  const ticked = new Set();
  let typed = "";

  /** @param {string} name */
  const toggle = (name) => () => {
    if (!ticked.delete(name)) ticked.add(name);
    redraw();
  };

  /** @param {Event} event */
  function type(event) {
    typed = fieldOf(event).value;
    redraw();
  }

  function names() {
    const folded = [...ticked].map((name) => name.toLowerCase());
    return [...ticked, ...namesIn(typed).filter((name) => !folded.includes(name.toLowerCase()))];
  }

  /** @param {string} name */
  const tickBox = (name) =>
    html`<label class="button ticked-name">
      <input class="unseen" type="checkbox" .checked=${ticked.has(name)} @change=${toggle(name)} />
      ${icon(ticked.has(name) ? "check" : "plus")}<bdi>${name}</bdi>
    </label>`;

  const draw = () =>
    html`${known.length ? html`<div class="pills" role="group" aria-label="Known players">${known.map(tickBox)}</div>` : nothing}
      <label class="field">
        <span>${known.length ? "Anybody else? " : ""}Type or paste names, one a line</span>
        <textarea rows="5" dir="auto" spellcheck="false" autocapitalize="words" @input=${type}></textarea>
      </label>`;

  return { names, draw };
}
