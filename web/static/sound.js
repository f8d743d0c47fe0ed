// Tones and speech for the calls that players must hear, and nothing for ordinary plays.
import { headline } from "./calls.js";

export const COUNT_IN = { after: 1.4, beat: 0.7, words: ["3", "2", "1", "Flip!"] }; // seconds
const FRESH = 2; // seconds; an older call is history, and saying it would mislead
const TUNES = { // hertz, one note every 130 ms
  foul: [196, 147], late: [523, 392], stall: [440, 587], reshuffle: [392, 494, 392, 494],
  win: [523, 659, 784, 1047], no_win: [392, 330, 262], round: [659, 784], claim: [330, 330],
};

let audio = null;
let muted = localStorage.getItem("muted") === "yes";
let heard = null; // the session, and its newest call so far
let speaking = null;
let beat = -1;

function tune(notes, wave = "triangle") {
  if (muted || audio?.state !== "running") return;
  notes.forEach((hertz, index) => {
    const at = audio.currentTime + index * 0.13;
    const note = new OscillatorNode(audio, { type: wave, frequency: hertz });
    const gain = new GainNode(audio, { gain: 0 });
    gain.gain.setValueAtTime(0.25, at);
    gain.gain.exponentialRampToValueAtTime(0.01, at + 0.2);
    note.connect(gain).connect(audio.destination);
    note.start(at);
    note.stop(at + 0.2);
  });
}

function hush() {
  speaking = null;
  window.speechSynthesis?.cancel();
}

function announce(call, names) {
  const short = { stall: "Stuck?", reshuffle: "Reshuffle" }[call.call];
  const words = short ?? `${headline(call, names)}${["foul", "claim", "no_win"].includes(call.call) ? `. ${call.reason}` : ""}`;
  document.getElementById("announcer").textContent = words;
  hush();
  tune(TUNES[call.call], call.call === "foul" ? "sawtooth" : "triangle");
  if (muted || !audio) return;
  speaking = call;
  window.speechSynthesis?.speak(Object.assign(new SpeechSynthesisUtterance(words), { lang: "en", rate: 1.15 }));
}

/** Which word of the count into a flip is due, or -1. */
export function countInBeat(state) {
  const prompt = state.phase === "stalled" && state.game.flips_left !== 0 && state.calls.findLast((call) => call.call === "stall");
  const due = prompt ? Math.floor((state.time - prompt.called_at - COUNT_IN.after) / COUNT_IN.beat) : -1;
  return Math.max(-1, Math.min(due, COUNT_IN.words.length - 1));
}

export function hear(state) {
  const newest = Math.max(0, ...state.calls.map((call) => call.id));
  const known = heard?.session === state.session ? heard.newest : heard ? 0 : Infinity;
  heard = { session: state.session, newest };
  const current = state.calls.find((call) => call.id === speaking?.id);
  if (speaking && (!current || current.withdrawn || (speaking.call === "stall" && state.phase !== "stalled"))) hush();
  const news = state.calls.findLast((call) =>
    call.id > known && !call.withdrawn && TUNES[call.call] && state.time - call.called_at < FRESH);
  if (news && (news.call !== "stall" || state.phase === "stalled")) announce(news, state.players.map((player) => player.name));
  const due = countInBeat(state);
  if (due === beat + 1 && due >= 0) tune([due === COUNT_IN.words.length - 1 ? 1175 : 784]);
  beat = due;
}

/** Browsers allow sound only after a tap, so the first tap or key anywhere turns it on. */
export function installSoundSwitch(control) {
  const label = () => (control.textContent = muted ? "Sound off" : audio ? "Sound on" : "Tap for sound");
  const unlock = () => {
    if (!audio) window.speechSynthesis?.speak(new SpeechSynthesisUtterance(""));
    audio ??= new AudioContext();
    audio.resume();
    label();
  };
  control.addEventListener("click", () => {
    muted = audio || muted ? !muted : false;
    localStorage.setItem("muted", muted ? "yes" : "no");
    hush();
  });
  document.addEventListener("click", unlock);
  document.addEventListener("keyup", unlock);
  label();
}
