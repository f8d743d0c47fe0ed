// A paired phone: as the camera, or on its way to being the remote or a scoreboard.
import { ask, change, fetchOk, messageOf } from "./lib/api.js";
import { lowerExposure } from "./lib/exposure.js";
import { closeCamera, film, openCamera } from "./lib/filming.js";
import { sleep } from "./lib/format.js";
import { ignoreRepeats } from "./lib/input.js";
import { keepScreenOn } from "./lib/wake.js";
import { icon } from "./parts/icons.js";
import { html, render } from "./vendor/lit.js";

const PATIENCE = 4000; // ms for a frame to arrive
const RETRY = 1000; // ms
// The server's advice for these is about cables and webcams.
/** @type {Record<string, string>} */
const PHONE_ADVICE = {
  no_frames: "Waiting for the picture to reach the computer…",
  frozen: "The picture is frozen. Reload this page.",
  slow: "Too few frames are arriving. Add light, or move nearer the Wi-Fi.",
  hunting: "The focus keeps changing. Move the phone further from the hands.",
  burnt_out: "The cards are too bright for this phone. Lay a paler cloth under them, or dim the lamp.",
  smeared: "Moving cards are blurred. Add light.",
};

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const video = Object.assign(document.createElement("video"), {
  muted: true,
  playsInline: true,
  ariaLabel: "The camera's picture",
});
const camera = sessionStorage.getItem("camera") ?? crypto.randomUUID();
/** @type {AbortController | null} */
let filming = null;
let delivering = Promise.resolve();
let [trouble, advice] = ["", ""];

function stop(reason = "") {
  filming?.abort();
  [filming, trouble] = [null, reason];
  closeCamera(video);
  keepScreenOn(false);
  draw();
}

/** @type {(body: Uint8Array<ArrayBuffer>, captured: number) => Promise<void>} */
async function deliver(body, captured) {
  const headers = { "Content-Type": "image/jpeg", "X-Capture-Time": String(captured), "X-Camera": camera };
  const before = trouble;
  try {
    const response = await fetchOk("/api/phone/frame", {
      method: "POST",
      headers,
      body,
      signal: AbortSignal.timeout(PATIENCE),
    });
    /** @type {Api.FrameReply} */
    const { used, busy, stops_down: stops } = await response.json();
    // Whatever speedref has turned to, only a person's tap may take the table back.
    if (!used)
      return stop(busy ? "speedref is using another camera now." : "speedref has stopped using this phone.");
    trouble = "";
    lowerExposure(video, stops);
  } catch (error) {
    trouble = `${messageOf(error)} Trying again…`;
    draw();
    await sleep(RETRY);
  }
  if (trouble !== before) draw();
}

/** @param {AbortSignal} signal */
async function watchAdvice(signal) {
  while (!signal.aborted) {
    const first = (await ask("GET /state").catch(() => null))?.advice[0];
    advice = first ? (PHONE_ADVICE[first.code] ?? first.text) : "";
    draw();
    await sleep(RETRY);
  }
}

async function start() {
  try {
    await openCamera(video);
  } catch {
    return stop("The camera could not be opened. Allow camera access for this page, and try again.");
  }
  if (!(await change("POST /phone/camera", { body: { camera } }))) return stop();
  [filming, trouble] = [new AbortController(), ""];
  draw();
  await video.play();
  keepScreenOn(true);
  watchAdvice(filming.signal);
  film(video, (jpeg, captured) => (delivering = deliver(jpeg, captured)), filming.signal);
}

/** A frame that is still on its way would make this phone the camera again. */
async function stopFilming() {
  stop();
  await delivering;
  await change("DELETE /phone/camera", { body: { camera } });
}

const choices = () =>
  html`<h1>This phone is paired</h1>
    <p class=${trouble ? "notice" : "quiet"} role="status">${trouble || "What should it be?"}</p>
    <div class="ways">
      <button class="way" @click=${start}>
        <span class="disc">${icon("camera")}</span><b>Use as the camera</b>
        <small>Lean it on something tall, with the row of cards across the picture.</small>
      </button>
      <a class="button way" href="/#/remote">
        <span class="disc">${icon("fix")}</span><b>Use as a remote control</b><small>Fix a call, pause, or end the game.</small>
      </a>
      <a class="button way" href="/#/evening">
        <span class="disc">${icon("trophy")}</span><b>Follow the evening</b><small>See who is next, and send your table’s result.</small>
      </a>
      <a class="button way" href="/tv">
        <span class="disc">${icon("tv")}</span><b>Use as a scoreboard</b><small>The names, the cards and the calls, large.</small>
      </a>
    </div>`;

const viewfinder = () =>
  html`<h1>This phone is the camera</h1>
    <p class="advice ${trouble || advice ? "" : "good"}" role="status">
      ${icon(trouble || advice ? "warning" : "check")}<span>${trouble || advice || "Sending. Keep this page open."}</span>
    </p>
    ${video}
    <button @click=${stopFilming}>Stop filming</button>`;

function draw() {
  render(filming ? viewfinder() : choices(), main);
}

sessionStorage.setItem("camera", camera);
ignoreRepeats();
draw();
