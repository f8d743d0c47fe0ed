// The guide: the picture with one piece of advice at a time, the names on it, the rules, and Start.
import { ask, changeSettings } from "../lib/api.js";
import { finishTyping } from "../lib/input.js";
import { inGame, namesOf } from "../lib/state.js";
import { cameraDrawing } from "../parts/drawings.js";
import { eveningStrip } from "../parts/evening.js";
import { icon } from "../parts/icons.js";
import { letterPills, lettersTitle } from "../parts/letters.js";
import { pileMarkers } from "../parts/markers.js";
import { knownPlayers, nameTags } from "../parts/name-tags.js";
import { opponentStrip } from "../parts/opponent.js";
import { pairingCode } from "../parts/pairing.js";
import { livePicture } from "../parts/picture.js";
import { followSetup, headStart, houseRules, layoutTiles, matchPills } from "../parts/rule-picker.js";
import { chooseSource, sourceTrouble } from "../parts/sources.js";
import { html, nothing } from "../vendor/lit.js";

/** The one thing to do next. */
function nextStep(/** @type {Api.LiveState} */ { source, alerts, advice, piles, computer }) {
  const trouble = sourceTrouble || alerts.find(({ code }) => code === "source")?.text;
  if (trouble && (sourceTrouble || !source?.ended)) return { good: false, text: trouble };
  if (!source) return { good: false, text: "Choose a camera, and put it 30 to 60 cm above the table." };
  if (source.ended) return { good: true, text: "The video has ended. Start plays it from the beginning." };
  if (advice[0]) return { good: false, text: advice[0].text };
  if (!piles.left.centre) return { good: false, text: "Looking for the two centre piles…" };
  if (computer) return { good: true, text: "The table is found. The computer plays as soon as you start." };
  return { good: true, text: "The table is found. Each play a card: it shows beside your name." };
}

/** @type {(title: string, content: unknown) => unknown} */
const folded = (title, content) =>
  html`<details><summary>${title}</summary><div class="stack">${content}</div></details>`;

/** @type {(state: Api.LiveState, settings: Api.SettingsReply) => unknown} */
const cameraButton = (state, settings) =>
  html`<button class=${state.source ? "" : "primary"} @click=${() => chooseSource(state, settings)}>
    ${icon("camera")}${state.source ? "Change camera" : "Choose a camera"}
  </button>`;

/** @type {(visit: Visit) => Promise<Page>} */
export async function setupPage(visit) {
  const [setupOf, ladder] = await Promise.all([followSetup(visit), ask("GET /players")]);
  const [picture, markers, pairing] = [
    livePicture(visit),
    pileMarkers(visit.redraw),
    pairingCode(visit.redraw),
  ];
  let placing = false;

  async function start() {
    finishTyping();
    const { source, looking } = visit.state();
    const again = source?.ended && !looking && (await ask("GET /settings")).source;
    if (await changeSettings(again ? { source: again } : { start: true })) location.hash = "#/play";
  }
  function togglePlacing() {
    placing = !placing;
    visit.redraw();
  }

  /** @type {(state: Api.LiveState, settings: Api.SettingsReply) => unknown} */
  function view(state, settings) {
    if (
      state.source?.kind === "phone" &&
      (!state.source.size || state.source.lost === "no_frames") &&
      settings.local
    ) {
      return html`<div class="panel">${pairing("Tap “Use as the camera”, and lean the phone on something tall.")}</div>`;
    }
    const blind = state.source?.size ? nothing : html`<div class="blind felt">${cameraDrawing()}</div>`;
    return html`<div class="viewer">
      ${picture(state, html`${blind}${state.computer ? nothing : nameTags(state, settings.names)}${placing ? markers(state) : nothing}`)}
    </div>`;
  }

  /** @type {(state: Api.LiveState, settings: Api.SettingsReply) => unknown} */
  const tools = (state, settings) =>
    html`<div class="row">
      ${state.computer ? nothing : html`<button @click=${() => changeSettings({ swap: true })}>${icon("swap")}Swap seats</button>`}
      ${settings.local ? cameraButton(state, settings) : nothing}
      ${
        state.source?.size
          ? html`<button class="plain" @click=${togglePlacing}>${placing ? "Hide the markers" : "Point out the piles"}</button>`
          : nothing
      }
      ${placing ? html`<button class="plain" @click=${() => changeSettings({ piles: null })}>Find the piles again</button>` : nothing}
    </div>`;

  /** @type {(voice: string, title: string, chosen: string) => unknown} */
  const voicePill = (voice, title, chosen) =>
    html`<button aria-pressed=${voice === chosen} @click=${() => changeSettings({ voice })}>${title}</button>`;

  /** @param {Api.LiveState} state */
  function draw(state) {
    const [{ settings, choices }, step] = [setupOf(state), nextStep(state)];
    const names = namesOf(state).map((name, seat) =>
      state.computer ? name : (settings.names[seat] ?? name),
    );
    return html`<div class="sheet guide">
      <section class="stack seeing" aria-label="The camera and the players">
        <h1>Set the table</h1>
        ${state.computer ? opponentStrip(state.computer) : nothing}
        ${state.evening?.camera ? eveningStrip(state.evening) : nothing}
        <p class="advice ${step.good ? "good" : ""}" role="status">
          ${icon(step.good ? "check" : "search")}<span>${step.text}</span>
        </p>
        ${view(state, settings)} ${tools(state, settings)} ${knownPlayers(ladder.items)}
      </section>
      <section class="stack choosing" aria-label="The rules">
        <div class="row apart"><h2>Pick a game</h2><a href="#/rules">Read the rules</a></div>
        ${layoutTiles(choices)}
        ${state.next_rules ? html`<p class="quiet">The change applies from the next game.</p>` : nothing}
        <div class="panel folds">
          ${folded(`Match: ${choices.matches.find(({ chosen }) => chosen)?.title}`, matchPills(choices))}
          ${folded("House rules", houseRules(choices))} ${state.computer ? nothing : folded("Head start", headStart(settings, names))}
          ${folded(lettersTitle(state), letterPills(state, settings.decks))}
          ${folded(
            `Voice: ${state.voice === "beginner" ? "for beginners" : "brisk"}`,
            html`<div class="pills" role="group" aria-label="The voice">
                ${voicePill("standard", "Brisk", state.voice)} ${voicePill("beginner", "For beginners", state.voice)}
              </div>
              <p class="quiet">For beginners it is slower and gentler, and explains the rule.</p>`,
          )}
        </div>
      </section>
      <button class="primary large start" ?disabled=${!state.source} @click=${start}>
        ${icon("play")}${inGame(state) && !state.looking && state.calls.length > 2 ? "Back to the game" : "Start"}
      </button>
    </div>`;
  }
  return { draw };
}
