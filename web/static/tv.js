// The big-screen view: the table and the result, with nothing to press.
import { isLive, watchState } from "./lib/state.js";
import { allowSound, hear } from "./lib/voice.js";
import { keepScreenOn } from "./lib/wake.js";
import { endingView, liveEnding } from "./parts/ending.js";
import { liveTable } from "./parts/table.js";
import { html, nothing, render } from "./vendor/lit.js";

/** @type {Api.Banner} */
const AWAY = {
  tone: "lost",
  title: "speedref is not answering",
  line: "",
  call: null,
  count: null,
  question: null,
};
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const endingOf = liveEnding(draw);
/** @type {Api.LiveState | null} */
let shown = null;

function draw() {
  if (!shown) return;
  const ending = shown.banner === AWAY ? null : endingOf(shown);
  const invitation = isLive(shown) ? html`<p>Deal again to play on.</p>` : nothing;
  render(ending ? endingView(ending, invitation) : liveTable(shown), main);
}

allowSound(draw);
watchState((state) => {
  shown = state ?? (shown && { ...shown, banner: AWAY });
  keepScreenOn(Boolean(state && isLive(state)));
  if (state) hear(state);
  draw();
});
