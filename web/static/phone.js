// The phone as the camera: sends JPEG frames one at a time, each with when it was captured.
import { get, request } from "./api.js";
import { sleep } from "./dom.js";

const LONGEST_SIDE = 1280; // px
const SHORTEST_GAP = 25; // ms between frames, which keeps under the server's limit
const PATIENCE = 4000; // ms for a frame to arrive
const [video, status, start] = ["camera", "status", "start"].map((id) => document.getElementById(id));
const canvas = document.createElement("canvas");
let advice = "";
let chosen = false; // whether the server has used this phone since it last came back

async function openCamera() {
  const wanted = { facingMode: "environment", width: { ideal: 1280 }, height: { ideal: 720 }, frameRate: { ideal: 30 } };
  video.srcObject?.getTracks().forEach((track) => track.stop());
  video.srcObject = await navigator.mediaDevices.getUserMedia({ video: wanted });
  video.hidden = false;
  await video.play();
}

const stayAwake = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});

/** The next frame's capture time, or null if the camera has stopped giving frames. */
const nextFrame = () => Promise.race([
  new Promise((done) => (video.requestVideoFrameCallback
    ? video.requestVideoFrameCallback((now, frame) => done(frame.captureTime ?? now))
    : requestAnimationFrame(done))),
  sleep(PATIENCE).then(() => null),
]);

function snapshot() {
  const shrink = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
  Object.assign(canvas, { width: video.videoWidth * shrink, height: video.videoHeight * shrink });
  canvas.getContext("2d").drawImage(video, 0, 0, canvas.width, canvas.height);
  // toBlob waits for an idle moment, which a page playing video may not have for a long time.
  const text = atob(canvas.toDataURL("image/jpeg", 0.8).split(",")[1]);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

async function deliver(body, captured) {
  try {
    const headers = { "Content-Type": "image/jpeg", "X-Capture-Time": captured };
    const response = await fetch("/api/phone/frame", { method: "POST", headers, body, signal: AbortSignal.timeout(PATIENCE) });
    const { used, error } = await response.json();
    if (!used && !error && !chosen) await request("POST", "/settings", { source: "phone" });
    const elsewhere = chosen && !used && "speedref is using another camera. Choose the phone on its set-up page.";
    status.textContent = error || elsewhere || advice || "Sending. Keep this page open.";
    chosen ||= used;
    if (error || elsewhere) await sleep(1000);
  } catch {
    chosen = false;
    status.textContent = "The connection is lost. Trying again…";
    await sleep(1000);
  }
}

async function film() {
  let sending = null;
  let last = 0;
  for (;;) {
    const captured = await nextFrame();
    if (captured === null) {
      if (!document.hidden) await openCamera().catch(() => {});
    } else if (captured - last >= SHORTEST_GAP) {
      last = captured;
      const body = snapshot();
      await sending;
      sending = deliver(body, captured);
    }
  }
}

async function watchAdvice() {
  for (;;) {
    advice = (await get("/state").catch(() => null))?.advice[0]?.text ?? "";
    await sleep(1000);
  }
}

start.addEventListener("click", async () => {
  try {
    await openCamera();
  } catch (error) {
    status.textContent = `The camera could not be opened (${error.message}). Allow camera access for this page, and try again.`;
    return;
  }
  start.hidden = true;
  stayAwake();
  document.addEventListener("visibilitychange", stayAwake);
  watchAdvice();
  film();
});
