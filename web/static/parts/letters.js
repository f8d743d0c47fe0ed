// Choosing the letters on the deck's court cards.
import { changeSettings } from "../lib/api.js";
import { html } from "../vendor/lit.js";

const named = (/** @type {string} */ letters) => letters[0].toUpperCase() + letters.slice(1);

/** @param {Api.LiveState} state */
export function lettersTitle({ letters, letters_seen: seen }) {
  if (letters) return `Court letters: ${named(letters)}`;
  return `Court letters: ${seen ? `${named(seen)}, worked out` : "worked out from the cards"}`;
}

/** @type {(letters: Api.Letters | null, title: string, chosen: Api.Letters | null) => unknown} */
const pill = (letters, title, chosen) =>
  html`<button aria-pressed=${letters === chosen} @click=${() => changeSettings({ letters })}>${title}</button>`;

/** @type {(state: Api.LiveState, decks: Api.Deck[]) => unknown} */
export const letterPills = ({ letters: chosen }, decks) =>
  html`<p class="quiet">The letters in the corners of the jack, the queen and the king.</p>
    <div class="pills" role="group" aria-label="The court letters">
      ${pill(null, "Work them out", chosen)}
      ${decks.map(({ letters, courts }) => pill(letters, `${named(letters)}: ${courts.join(" ")}`, chosen))}
    </div>`;
