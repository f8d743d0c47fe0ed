// The camera's picture, and the slow-motion loop of a foul or a lost race.
import { sleep } from "../lib/format.js";
import { html, nothing, svg } from "../vendor/lit.js";

const PREVIEW_GAP = 90; // ms
const SLOWDOWN = 4;
const LOOP_REST = 0.15; // seconds for which the last frame of a loop stays

/** @param {string} address */
async function fetchPicture(address) {
  try {
    const response = await fetch(address);
    return response.status === 200 ? await createImageBitmap(await response.blob()) : null;
  } catch {
    return null;
  }
}

/** @param {string} label */
const makeCanvas = (label) =>
  Object.assign(document.createElement("canvas"), { width: 640, height: 360, role: "img", ariaLabel: label });

/** @param {Api.LiveState} state */
function badge({ source, recording }) {
  if (!source) return html`<span class="badge">No camera</span>`;
  if (source.ended) return html`<span class="badge">The video has ended</span>`;
  const name = source.simulated ? "Demo" : source.kind === "file" ? "Video" : "Live";
  const kept = { off: "", table: " · recording the table", full: " · recording" }[recording];
  const trouble = source.lost && (source.lost === "fan" ? "Piles hidden" : "No picture");
  return html`<span class="badge ${trouble ? "" : "on-air"}">${trouble || name}${kept}</span>`;
}

/**
 * Gives a function that draws the picture, with anything else on top of it.
 * It is fetched only while it can be seen.
 * @param {Visit} visit
 */
export function livePicture({ signal, state }) {
  const canvas = makeCanvas("The camera's picture");
  let inView = false;
  const watcher = new IntersectionObserver((entries) => {
    inView = Boolean(entries.at(-1)?.isIntersecting);
  });
  watcher.observe(canvas);

  (async () => {
    let shown = "";
    while (!signal.aborted) {
      const { source } = state();
      const frame = source?.ended ? `${source.name} ${source.frames}` : String(performance.now());
      const due = inView && !document.hidden && source?.size && frame !== shown;
      const picture = due ? await fetchPicture("/api/preview.jpg") : null;
      if (picture) {
        shown = frame;
        Object.assign(canvas, { width: picture.width, height: picture.height });
        canvas.getContext("2d")?.drawImage(picture, 0, 0);
        picture.close();
      } else if (!source?.size) canvas.getContext("2d")?.clearRect(0, 0, canvas.width, canvas.height);
      await sleep(PREVIEW_GAP * (document.hasFocus() ? 1 : 2));
    }
    watcher.disconnect();
  })();

  /** @type {(now: Api.LiveState, above?: unknown) => unknown} */
  return (now, above = nothing) => {
    const [width, height] = now.source?.size ?? [16, 9];
    const outlines = now.source?.ended ? [] : Object.values(now.piles).map((pile) => pile.outline);
    return html`<div class="picture ${now.source?.ended ? "ended" : ""}" .style="--shape: ${width / height}">
      ${canvas}
      <svg class="outlines" viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
        ${outlines.map((corners) => corners && svg`<polygon points=${corners.join(" ")} />`)}
      </svg>
      ${badge(now)} ${above}
    </div>`;
  };
}

/**
 * Gives a function that draws the loop for as long as its call is on the banner.
 * @param {Visit} visit
 */
export function photoFinish({ signal, redraw }) {
  const canvas = makeCanvas("The moment of the call, in slow motion");
  /** @type {number | null} */
  let wanted = null;
  let ready = false;

  /** @param {Api.PhotoFinishState} loop */
  async function play({ call, times }) {
    const strip = await fetchPicture(`/api/photo-finish.jpg?call=${call}`);
    if (!strip || wanted !== call) return;
    const [height, began] = [strip.height / times.length, performance.now()];
    const length = times[times.length - 1] - times[0] + LOOP_REST;
    Object.assign(canvas, { width: strip.width, height });
    (function paint() {
      if (wanted !== call || signal.aborted) return strip.close();
      const time = times[0] + (((performance.now() - began) / 1000 / SLOWDOWN) % length);
      canvas.getContext("2d")?.drawImage(strip, 0, -height * times.findLastIndex((each) => each <= time));
      requestAnimationFrame(paint);
    })();
    ready = true;
    redraw();
  }

  /** @param {Api.LiveState} state */
  return ({ photo_finish: loop, banner }) => {
    const call = loop && loop.call === banner.call ? loop.call : null;
    if (call !== wanted) {
      [wanted, ready] = [call, false];
      if (loop && call) play(loop);
    }
    const label = banner.tone === "late" ? "Photo finish" : "Slow motion";
    return ready ? html`<div class="finish">${canvas}<span class="badge">${label}</span></div>` : nothing;
  };
}
