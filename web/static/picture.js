// The live picture with the piles outlined, and the photo finish that loops over it.
import { h, redraw, sleep, svg } from "./dom.js";

const PREVIEW_GAP = 90; // ms
const SLOWDOWN = 4;
const NUDGE = 0.01; // share of the picture that an arrow key moves a pile
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

async function fetchPicture(path) {
  const response = await fetch(path).catch(() => null);
  return response?.status === 200 ? response.blob().then(createImageBitmap).catch(() => null) : null;
}

/** Two markers that people drag, or move with the arrow keys, onto the piles. */
function handles(frame, onMove) {
  const places = [[0.4, 0.5], [0.6, 0.5]];
  let busyUntil = 0;
  const elements = ["left", "right"].map((pile, index) => {
    const move = (x, y) => {
      places[index] = [x, y].map((share) => Math.min(1, Math.max(0, share)));
      busyUntil = performance.now() + 1500;
      show();
    };
    return h("button", {
      type: "button", class: "handle", "aria-label": `The ${pile} pile: drag it, or use the arrow keys`,
      onpointerdown: (event) => event.target.setPointerCapture(event.pointerId),
      onpointermove: (event) => {
        const box = frame.getBoundingClientRect();
        if (event.target.hasPointerCapture(event.pointerId)) move((event.clientX - box.x) / box.width, (event.clientY - box.y) / box.height);
      },
      onpointerup: () => performance.now() < busyUntil && onMove(places),
      onkeydown: (event) => {
        if (!ARROWS[event.key]) return;
        event.preventDefault();
        move(...places[index].map((share, axis) => share + NUDGE * ARROWS[event.key][axis]));
      },
      onkeyup: (event) => ARROWS[event.key] && onMove(places),
    }, pile);
  });
  const show = () => elements.forEach((element, index) => {
    [element.style.left, element.style.top] = places[index].map((share) => `${share * 100}%`);
  });
  frame.append(...elements);
  return (state) => {
    if (performance.now() > busyUntil) Object.values(state.piles).forEach((pile, index) => (places[index] = pile.centre ?? places[index]));
    elements.forEach((element) => (element.hidden = !state.source?.size));
    show();
  };
}

export function livePicture(signal, onMove) {
  const canvas = h("canvas", { width: 640, height: 360, role: "img", "aria-label": "The camera's picture" });
  const outlines = svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" });
  const label = h("span", { class: "badge" });
  const element = h("div", { class: "picture" }, canvas, outlines, label);
  const moveHandles = onMove && handles(element, onMove);
  let running = false;

  (async () => {
    while (!signal.aborted) {
      const picture = running && !document.hidden && await fetchPicture("/api/preview.jpg");
      if (picture) {
        Object.assign(canvas, { width: picture.width, height: picture.height });
        element.style.setProperty("--shape", picture.width / picture.height);
        canvas.getContext("2d").drawImage(picture, 0, 0);
        picture.close();
      }
      await sleep(PREVIEW_GAP * (document.hasFocus() ? 1 : 2));
    }
  })();

  function update(state) {
    const { source } = state;
    running = Boolean(source?.size);
    label.textContent = !source ? "No camera" : source.simulated ? "Simulated demo" : source.ended ? "The video has ended" : source.name;
    const quads = Object.values(state.piles).map((pile) => pile.outline).filter(Boolean);
    redraw(outlines, quads, () => quads.map((quad) => svg("polygon", { points: quad.join(" ") })));
    moveHandles?.(state);
  }

  return { element, update };
}

/** Loops a call's own moment in slow motion. Hidden while `show` is given nothing. */
export function photoFinish(signal) {
  const canvas = h("canvas", { role: "img", "aria-label": "The moment of the call, in slow motion" });
  const label = h("span", { class: "badge" });
  const element = h("div", { class: "picture finish", hidden: true }, canvas, label);
  let showing = null;

  async function show(loop, call) {
    if (call?.id === showing?.id) return;
    showing = call;
    element.hidden = true;
    const strip = call && await fetchPicture(`/api/photo-finish.jpg?call=${call.id}`);
    if (!strip) return;
    const { times } = loop;
    const height = strip.height / times.length;
    const began = performance.now();
    Object.assign(canvas, { width: strip.width, height });
    const margin = call.margin == null ? call.reason : call.reason.replace("Lost the race", "Lost");
    const draw = () => {
      if (showing !== call || signal.aborted) return strip.close();
      const time = times[0] + ((performance.now() - began) / 1000 / SLOWDOWN) % (times.at(-1) - times[0] + 0.15);
      canvas.getContext("2d").drawImage(strip, 0, -height * times.findLastIndex((each) => each <= time));
      label.textContent = `Photo finish · ${margin}`;
      element.hidden = false;
      requestAnimationFrame(draw);
    };
    draw();
  }

  return { element, show };
}
