// What every page has: the bar at the top, and the notices below it.
import { AWAY, change, isPairedDevice } from "../lib/api.js";
import { soundStatus, toggleSound } from "../lib/voice.js";
import { html, nothing } from "../vendor/lit.js";
import { icon } from "./icons.js";
import { iconOffer, quitButton } from "./program.js";
import { reportOffer } from "./report.js";
import { matchLength, poorPicture } from "./table.js";
import { uploadNotices } from "./uploads.js";

const LINKS = { play: "Play", setup: "Set-up", evening: "Evening", history: "History", players: "Players" };
const AT_THE_TABLE = ["home", "setup", "play", "remote"];
const SOUND = { on: "Sound on", off: "Sound off", blocked: "Tap for sound" };

/** @type {(section: string, redraw: () => void) => unknown} */
export function bar(section, redraw) {
  const sound = soundStatus();
  function tapSound() {
    toggleSound();
    redraw();
  }
  /** @param {string} name */
  const current = (name) => (name === section ? "page" : nothing);
  return html`<a class="brand" href="#/" aria-label="speedref: first screen">
      <img src="/static/icon.svg" alt="" /><span>speedref</span>
    </a>
    <nav aria-label="Pages">
      ${Object.entries(LINKS).map(([name, text]) => html`<a href="#/${name}" aria-current=${current(name)}>${text}</a>`)}
    </nav>
    <button id="sound" class="tool ${sound}" aria-label=${SOUND[sound]} title=${SOUND[sound]} @click=${tapSound}>
      ${icon(sound === "on" ? "sound" : "mute")}${sound === "blocked" ? html`<span>${SOUND[sound]}</span>` : nothing}
    </button>
    <a class="button tool" href="#/settings" aria-label="Settings" title="Settings" aria-current=${current("settings")}>
      ${icon("settings")}
    </a>
    ${quitButton()}`;
}

/** @type {(text: unknown, buttons?: unknown) => unknown} */
const notice = (text, buttons = nothing) =>
  html`<p class="notice">${icon("warning")}<span>${text}</span>${buttons}</p>`;

/** @param {Api.Offer} offer */
function resumeOffer({ form, target, players, score }) {
  /** @param {boolean} accept */
  const answer = (accept) => async () => {
    if ((await change("POST /resume", { body: { accept } })) && accept) location.hash = "#/play";
  };
  const what = form === "single" ? "A game" : `A match (${matchLength(form, target).toLowerCase()})`;
  return html`<p class="notice offer">
    <span>${what} was cut short: <bdi>${players[0]}</bdi> ${score.join("–")} <bdi>${players[1]}</bdi></span>
    <button class="primary" @click=${answer(true)}>Resume it</button>
    <button @click=${answer(false)}>Start afresh</button>
  </p>`;
}

/** @type {(state: Api.LiveState, page: string) => unknown} */
function waysBack({ evening }, page) {
  if (page === "remote") sessionStorage.setItem("remote", "used");
  const toRemote = page !== "remote" && (isPairedDevice || sessionStorage.getItem("remote"));
  const toEvening = evening && !evening.ended && !["evening", "remote", "roster"].includes(page);
  if (!toRemote && !toEvening) return nothing;
  return html`<p class="ways-back">
    ${toRemote ? html`<a href="#/remote">${icon("back")}Back to the remote</a>` : nothing}
    ${toEvening ? html`<a class="to-evening" href="#/evening">${icon("trophy")}Tonight’s standings</a>` : nothing}
  </p>`;
}

/**
 * @param {Api.LiveState} state
 * @param {{ page: string, away: boolean }} view
 */
export function notices(state, { page, away }) {
  if (away) return notice(`${AWAY} This page will carry on when it is back.`);
  // The guide says what is wrong with the source in its own place.
  const alerts = state.alerts.filter(({ code }) => page !== "setup" || code !== "source");
  // The banner asks for the first cards already.
  const quiet = page !== "play" || alerts.length || state.poor_picture;
  const advice = quiet ? [] : state.advice.filter(({ code }) => code !== "no_faces");
  return [
    waysBack(state, page),
    ["play", "remote"].includes(page) ? poorPicture(state) : nothing,
    [...alerts, ...advice].map(({ text }) => notice(text)),
    page === "history" ? nothing : uploadNotices(notice),
    page === "home" ? iconOffer() : nothing,
    reportOffer(),
    state.resume && AT_THE_TABLE.includes(page) ? resumeOffer(state.resume) : nothing,
  ];
}
