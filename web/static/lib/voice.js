// Speaking the server's cues, each once, from one tab.
import { context, playRecording, playTune, recording, sayName } from "./audio.js";
import { oneTab } from "./turns.js";

/** @type {Partial<Record<Api.Kind, number[]>>} */
const TUNES = {
  foul: [233, 175],
  late: [523, 392],
  stall: [440, 587],
  reshuffle: [392, 494, 392],
  win: [523, 659, 784, 1047],
  no_win: [392, 330, 262],
  round: [659, 784],
  claim: [330, 330],
  flip_owed: [440, 587],
  lost_track: [392, 330],
  mixed_deck: [392, 330],
};
const GENTLE = [440, 392];
const VIRTUAL_CARD = [880];

/** @type {Set<string> | null} */
let heard = null;
let speaking = { key: "", stop: new AbortController() };
/** @type {string[] | null} */
let virtualCards = null;
/** @type {AbortSignal | null} */
let ourTurn = null;

const muted = () => localStorage.getItem("muted") === "yes";

/** Browsers allow sound only after a tap. */
export const soundStatus = () => (muted() ? "off" : context.state === "running" ? "on" : "blocked");

export function toggleSound() {
  localStorage.setItem("muted", soundStatus() === "on" ? "yes" : "no");
  speaking.stop.abort();
}

/**
 * The first tap or key anywhere allows sound, and the tab that was touched last is the speaker.
 * @param {() => void} onChange
 */
export function allowSound(onChange) {
  /** @type {(() => unknown) | null} */
  let takeOver = null;
  function join() {
    if (context.state !== "running") return;
    takeOver ??= oneTab("speedref-voice", (signal) => {
      ourTurn = signal;
    });
    takeOver();
  }
  function touched() {
    // Safari lets a page speak later only if it first spoke during a tap.
    if (!takeOver) window.speechSynthesis?.speak(new SpeechSynthesisUtterance(""));
    context.resume();
    takeOver?.();
  }
  context.addEventListener("statechange", join);
  context.addEventListener("statechange", onChange);
  document.addEventListener("click", touched);
  document.addEventListener("keyup", touched);
  join();
}

/**
 * @param {Api.Cue} cue
 * @param {boolean} gently
 * @param {AbortSignal} signal
 */
async function speak(cue, gently, signal) {
  const began = context.currentTime;
  const afterTune = playTune(gently && cue.tune === "foul" ? GENTLE : (TUNES[cue.tune] ?? []));
  for (const phrase of cue.phrases) recording(phrase.audio);
  for (const phrase of cue.phrases) {
    if (signal.aborted) return;
    if (phrase.is_name && (await sayName(phrase.text, gently ? 0.85 : 1.1, signal))) continue;
    await playRecording(phrase.audio, Math.max(afterTune, began + (phrase.at ?? 0)), signal);
  }
}

const maySound = () => soundStatus() === "on" && ourTurn?.aborted === false;

/** The computer's cards make no noise on the table, so each gets a note. */
function hearVirtualCards(/** @type {Api.LiveState} */ { computer, piles }) {
  const before = virtualCards;
  virtualCards = computer?.on_top.map((pile) => `${pile} ${piles[pile].card}`) ?? [];
  if (before && virtualCards.some((card) => !before.includes(card)) && maySound()) playTune(VIRTUAL_CARD);
}

/** @type {string | undefined} */
let announced;

/** For screen readers. */
function announce(/** @type {Api.Cue | null} */ cue) {
  const announcer = document.getElementById("announcer");
  if (announcer) announcer.textContent = cue?.phrases.map((phrase) => phrase.text).join(" ") ?? "";
  announced = cue?.key;
}

/**
 * A cue that was there when the page opened is old news. One that goes away is cut short.
 * @param {Api.LiveState} state
 */
export function hear(state) {
  const { cue, voice } = state;
  hearVirtualCards(state);
  heard ??= new Set([cue?.key ?? ""]);
  if (speaking.key !== cue?.key) speaking.stop.abort();
  if (announced !== cue?.key) announce(null);
  if (!cue || heard.has(cue.key)) return;
  heard.add(cue.key);
  announce(cue);
  if (!maySound()) return;
  speaking = { key: cue.key, stop: new AbortController() };
  speak(cue, voice === "beginner", speaking.stop.signal);
}
