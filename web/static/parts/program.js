// speedref as a program on this computer: quitting it, and the offer of an icon.
import { ask, change, isPairedDevice } from "../lib/api.js";
import { confirmed } from "../lib/dialogs.js";
import { html, nothing, render } from "../vendor/lit.js";
import { icon } from "./icons.js";

let iconOffered = false;
if (!isPairedDevice) {
  ask("GET /icon").then(
    ({ offered }) => (iconOffered = offered),
    () => {},
  );
}

async function quit() {
  const explanation = "Your games are saved first, and a match can be resumed next time.";
  if (!(await confirmed("Quit speedref?", "Save and quit", explanation))) return;
  const reply = await change("POST /quit", { body: {} });
  if (!reply) return;
  const farewell = Object.assign(document.createElement("main"), { className: "sheet empty-state" });
  render(
    html`<h1>speedref has quit</h1>
      <p class="quiet">${reply.saved ? "Everything is saved." : ""} You can close this tab.</p>`,
    farewell,
  );
  for (const part of document.body.children) part.setAttribute("hidden", "");
  document.body.append(farewell);
}

export const quitButton = () =>
  !isPairedDevice
    ? html`<button class="tool quit" aria-label="Quit" title="Quit" @click=${quit}>${icon("power")}<span>Quit</span></button>`
    : nothing;

export function iconOffer() {
  /** @param {boolean} accept */
  const answer = (accept) => async () => {
    iconOffered = (await change("POST /icon", { body: { accept } }))?.offered ?? true;
  };
  if (!iconOffered) return nothing;
  return html`<p class="notice offer">
    <span>Open speedref from an icon next time, with no terminal?</span>
    <button class="primary" @click=${answer(true)}>Add the icon</button>
    <button @click=${answer(false)}>No thanks</button>
  </p>`;
}
