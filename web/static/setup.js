// Set-up: a camera, two names, the rules, and one Start tap.
import { get, send } from "./api.js";
import { button, field, fill, h, panel, redraw } from "./dom.js";
import { cameraDrawing, layoutDrawing } from "./drawings.js";
import { livePicture } from "./picture.js";
import { rulesForm } from "./rules.js";

const RECORDING = { full: "The whole picture", table: "The table only, with no faces", off: "No video" };
const TYPED = { stream: "The stream's address, from http:// or rtsp://", file: "The video's path on this computer" };

function pairingPanel() {
  const element = h("div", { class: "pairing" });
  async function show(forget = false) {
    const answer = await send("/pairing", { forget });
    if (!answer) return;
    const draw = ({ url, qr }) => fill(element,
      h("img", { src: qr, alt: "A QR code of the pairing address" }),
      h("div", {},
        h("p", {}, "Scan this with a phone on the same Wi-Fi. It can then be the camera or a remote control."),
        h("p", {}, "The phone will warn that the connection is not private. That is because the certificate was made on this computer, and no authority has signed it. Choose Advanced or Show Details, then go on."),
        h("p", {}, h("code", {}, url)),
        h("p", { class: "row" },
          answer.addresses.length > 2 && button("Try another address", () =>
            draw(answer.addresses[(answer.addresses.findIndex((each) => each.url === url) + 1) % (answer.addresses.length - 1)])),
          button("Unpair all phones", () => show(true)))));
    draw(answer.addresses[0]);
  }
  return { element, show };
}

function sourcePicker(settings, pairing) {
  const { source, cameras, local } = settings;
  const choices = [
    ["", "Choose…"], ...cameras.map((camera) => [String(camera.number), camera.name]), ["phone", "A phone"],
    ...(local ? [["stream", "A stream (RTSP or MJPEG)"], ["file", "A video file"]] : []), ["demo", "The demo: a simulated game"],
  ];
  if (/^\d+$/.test(source) && !choices.some(([value]) => value === source)) choices.push([source, `Camera ${source}`]);
  const kind = choices.some(([value]) => value === (source ?? "")) ? source ?? "" : source.includes("://") ? "stream" : "file";
  const text = h("input", { value: TYPED[kind] ? source : "", spellcheck: "false" });
  const typed = h("form", { class: "row", onsubmit: (event) => (event.preventDefault(), open()) });
  const select = h("select", { onchange: () => (drawTyped(), TYPED[select.value] || open()) },
    choices.map(([value, name]) => h("option", { value, selected: value === kind }, name)));
  const value = () => (TYPED[select.value] ? text.value.trim() : select.value);
  const drawTyped = () => fill(typed, TYPED[select.value] && [field(TYPED[select.value], text), h("button", {}, "Open")]);
  async function open() {
    if (value() && await send("/settings", { source: value() }) && value() === "phone" && local) pairing.show();
  }
  drawTyped();
  if (kind === "phone" && local) pairing.show();
  return { element: [h("div", { class: "row" }, field("Camera", select), local && button("Pair a phone", () => pairing.show())), typed], value };
}

export async function setupPage(signal) {
  const [settings, { presets }] = await Promise.all([get("/settings"), get("/rules")]);
  const pairing = pairingPanel();
  const source = sourcePicker(settings, pairing);
  const picture = livePicture(signal, (piles) => send("/settings", { piles }));
  const checks = h("ul", { class: "checks", "aria-live": "polite" });
  const layout = h("div", {}, layoutDrawing(settings.rules));
  const rules = rulesForm(settings.rules, presets, (chosen) => fill(layout, layoutDrawing(chosen)));
  const names = settings.names.map((name, seat) => h("input", { value: name, maxlength: 40, placeholder: `Player ${seat + 1}`, autocomplete: "off" }));
  const recording = h("select", { onchange: () => send("/settings", { recording: recording.value }) },
    Object.entries(RECORDING).map(([value, text]) => h("option", { value, selected: value === settings.recording }, text)));
  const cap = h("input", { type: "number", min: 0.1, step: 0.1, value: settings.video_gigabytes });

  async function start() {
    const changes = { names: names.map((name) => name.value), rules: rules.value(), video_gigabytes: Number(cap.value) };
    if (await send("/settings", { ...changes, ...(source.value() && { source: source.value() }) })) location.hash = "#/play";
  }

  function update(state) {
    picture.update(state);
    const found = state.piles.left.centre && !state.source.lost;
    const good = found && `✓ Both piles are found${state.advice.length ? "" : ", and the picture is good"}.`;
    redraw(checks, [good, state.advice], () => [good && h("li", {}, good), state.advice.map(({ text }) => h("li", { class: "problem" }, `! ${text}`))]);
  }

  const element = h("div", { class: "sheet" }, h("h1", {}, "Set up the table"),
    h("div", { class: "columns" },
      panel("1. The camera", source.element, pairing.element, picture.element, checks,
        h("p", { class: "row quiet" }, "If a marker is off its pile, drag it there.", button("Find the piles again", () => send("/settings", { piles: null })))),
      h("div", { class: "stack" },
        panel("2. The players", h("div", { class: "row" },
          field("Player 1, at the bottom", names[0]), field("Player 2, at the top", names[1]),
          button("Swap seats", () => ([names[0].value, names[1].value] = [names[1].value, names[0].value])))),
        panel("3. The rules", rules.element),
        panel("4. The recording", h("div", { class: "grid" }, field("Keep", recording), field("Gigabytes of video at most", cap))),
        button("Start", start, { class: "primary start" }))),
    h("div", { class: "columns" }, panel("Placing the camera", cameraDrawing()), panel("Laying the cards", layout)));
  return { element, update };
}
