// The first screen: a camera, a phone or the demo, and a rematch for those who were here last.
import { ask, change } from "../lib/api.js";
import { inGame } from "../lib/state.js";
import { faceUp } from "../parts/drawings.js";
import { icon } from "../parts/icons.js";
import { opponentStrip } from "../parts/opponent.js";
import { chooseSource, openSource, ownCamera } from "../parts/sources.js";
import { html, nothing } from "../vendor/lit.js";

const fan = html`<svg class="drawing fan" viewBox="0 0 120 84" aria-hidden="true">
  ${["7S", "8H", "9C"].map((card, n) => faceUp(card, 25 + 35 * n, n === 1 ? 38 : 44, 1.85, 13 * n - 13))}
</svg>`;

/** @type {(visit: Visit) => Promise<Page>} */
export async function homePage(visit) {
  const settings = await ask("GET /settings");
  /** @param {string} source */
  const open = (source) => () => openSource(visit.state(), settings, source);

  async function rematch() {
    const state = await change("POST /rematch", { body: {} });
    if (!state) return;
    const waiting = state.source?.kind === "phone" && !state.source.size;
    location.hash = waiting ? "#/setup" : "#/play";
  }

  /** @param {Api.LiveState} state */
  function invitation(state) {
    const [one, two] = settings.names;
    if (inGame(state) && !state.looking && !(state.source?.simulated && one && two)) {
      return html`<a class="button primary large" href="#/play">${icon("play")}Back to the game</a>`;
    }
    if (!one || !two) return nothing;
    return html`<button class="primary large" @click=${rematch}>
      ${icon("flip")}<span>Rematch: <bdi>${one}</bdi> v <bdi>${two}</bdi></span>
    </button>`;
  }

  /** @type {(picture: import("../parts/icons.js").Icon, title: string, text: string, source: string) => unknown} */
  const way = (picture, title, text, source) =>
    html`<button class="way" @click=${open(source)}>
      <span class="disc">${icon(picture)}</span><b>${title}</b><small>${text}</small>
    </button>`;

  const ways = () =>
    html`<div class="ways">
      ${way("laptop", "This computer’s camera", "Tilt it down at the table, or plug in a webcam.", ownCamera(settings))}
      ${way("phone", "A phone", "Scan a code, and lean it on something tall.", "phone")}
      ${way("play", "The demo", "Watch a simulated game being refereed.", "demo")}
    </div>`;

  /** @param {Api.LiveState} state */
  const draw = (state) =>
    html`<div class="sheet home">
      <section class="felt hero">
        <div class="stack">
          <h1>You play.<br />It referees.</h1>
          <p>Point a camera at the two centre piles. Every card is called, and every close race is settled.</p>
          ${invitation(state)}
        </div>
        ${fan}
      </section>
      ${settings.local ? ways() : nothing}
      ${state.computer ? opponentStrip(state.computer) : nothing}
      <p class="row centred">
        <a class="button" href="#/evening">${icon("trophy")}An evening for three or more</a>
        ${state.computer ? nothing : html`<a class="button" href="#/computer">${icon("laptop")}Play the computer</a>`}
        ${
          settings.local
            ? html`<button class="plain" @click=${() => chooseSource(state, settings)}>Use a stream or a video</button>`
            : nothing
        }
      </p>
    </div>`;
  return { draw };
}
