// The ways to make a sound: a tune, a recorded phrase, and a name in the browser's own voice.

const NOTE = 0.11; // seconds
const NAME_PATIENCE = 600; // ms for the browser's voice to begin
const NOVELTY_VOICE = /speech\.synthesis\.voice|eloquence/; // Apple's, which sing or buzz
const LONGEST_NAME = 4000; // ms; some voices never say that they have finished

// Otherwise an iPhone or iPad in silent mode mutes the page, and cannot be asked whether it has.
if ("audioSession" in navigator) Object.assign(Object(navigator.audioSession), { type: "playback" });

export const context = new AudioContext();
/** @type {Map<string, Promise<AudioBuffer | null>>} */
const recordings = new Map();

/**
 * @param {number[]} notes In hertz.
 * @returns {number} When it is over, on the context's clock.
 */
export function playTune(notes) {
  notes.forEach((frequency, index) => {
    const at = context.currentTime + index * NOTE;
    const note = new OscillatorNode(context, { type: "triangle", frequency });
    const volume = new GainNode(context, { gain: 0 });
    volume.gain.setValueAtTime(0.3, at);
    volume.gain.exponentialRampToValueAtTime(0.01, at + 2 * NOTE);
    note.connect(volume).connect(context.destination);
    note.start(at);
    note.stop(at + 2 * NOTE);
  });
  return context.currentTime + notes.length * NOTE;
}

/** @param {string} file */
export function recording(file) {
  const loading =
    recordings.get(file) ??
    fetch(`/static/voice/${file}`)
      .then(async (response) => context.decodeAudioData(await response.arrayBuffer()))
      .catch(() => {
        recordings.delete(file);
        return null;
      });
  recordings.set(file, loading);
  return loading;
}

/**
 * Timed by the audio clock, since a hidden tab's timers run late.
 * @param {string} file
 * @param {number} notBefore
 * @param {AbortSignal} signal
 */
export async function playRecording(file, notBefore, signal) {
  const buffer = await recording(file);
  if (!buffer || signal.aborted) return;
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.start(Math.max(notBefore, context.currentTime));
  signal.addEventListener("abort", () => source.stop());
  await new Promise((done) => source.addEventListener("ended", done));
}

/**
 * The best voice on this device for the page's language. Safari calls every voice the default.
 * @param {SpeechSynthesisVoice[]} voices
 * @param {string} language
 */
function voiceFor(voices, language) {
  /** @param {SpeechSynthesisVoice} voice */
  const merit = (voice) =>
    (NOVELTY_VOICE.test(voice.voiceURI) ? 0 : 4) +
    (voice.default ? 2 : 0) +
    Number(voice.lang === navigator.language);
  const suitable = voices.filter((voice) => voice.localService && voice.lang.split(/[-_]/)[0] === language);
  return suitable.sort((one, other) => merit(other) - merit(one)).at(0);
}

/**
 * Gives false if the browser cannot say it. A voice that lives on a server is never used.
 * @param {string} name
 * @param {number} rate
 * @param {AbortSignal} signal
 * @returns {Promise<boolean>}
 */
export async function sayName(name, rate, signal) {
  const speech = window.speechSynthesis;
  const voices = speech?.getVoices() ?? [];
  const { lang } = document.documentElement;
  const voice = voiceFor(voices, lang);
  if (!speech || (voices.length > 0 && !voice)) return false;
  const utterance = Object.assign(new SpeechSynthesisUtterance(name), { rate, lang });
  if (voice instanceof SpeechSynthesisVoice) utterance.voice = voice;
  return new Promise((done) => {
    let timer = 0;
    /** @param {boolean} said */
    const finish = (said) => {
      clearTimeout(timer);
      done(said);
    };
    /** @param {boolean} said */
    const cutOff = (said) => {
      finish(said);
      speech.cancel();
    };
    timer = setTimeout(() => cutOff(false), NAME_PATIENCE);
    utterance.onstart = () => {
      clearTimeout(timer);
      timer = setTimeout(() => cutOff(true), LONGEST_NAME);
    };
    utterance.onend = () => finish(true);
    utterance.onerror = () => finish(false);
    signal.addEventListener("abort", () => cutOff(true));
    speech.speak(utterance);
  });
}
