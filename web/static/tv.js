// The big-screen view: the table and the result, with nothing to press.
import { isPairedDevice } from "./lib/api.js";
import { eveningNews, inGame, isLive, watchState } from "./lib/state.js";
import { allowSound, hear } from "./lib/voice.js";
import { keepScreenOn } from "./lib/wake.js";
import { eveningBoard } from "./parts/board.js";
import { endingView, liveEnding } from "./parts/ending.js";
import { liveTable, poorPicture } from "./parts/table.js";
import { html, nothing, render } from "./vendor/lit.js";

/** @type {Api.Banner} */
const AWAY = {
  tone: "lost",
  title: isPairedDevice ? "Out of touch, or unpaired" : "speedref is not answering",
  line: "",
  call: null,
  count: null,
  question: null,
};
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const [endingOf, board] = [liveEnding(draw), eveningBoard(draw)];
/** @type {Api.LiveState | null} */
let shown = null;

/** Between games the banner is out of sight, and must not take this news with it. */
function blindness(/** @type {Api.LiveState} */ state) {
  const isBlind = isLive(state) && (state.source?.lost || !state.source?.size);
  const news =
    state.source?.lost === "fan"
      ? "The piles are hidden. Hold your cards further back."
      : "No picture. Nothing is called until it is back.";
  return isBlind ? html`<p class="blind-strip" role="alert">${news}</p>` : nothing;
}

/** @param {Api.LiveState} state */
function view(state) {
  if (state.banner === AWAY) return liveTable(state);
  const [ending, evening] = [endingOf(state), eveningNews(state)];
  if (evening && !inGame(state) && !state.banner.question) return [blindness(state), board(evening, ending)];
  if (ending)
    return [
      blindness(state),
      endingView(ending, isLive(state) ? html`<p>Deal again to play on.</p>` : nothing),
    ];
  return [state.phase === "over" ? blindness(state) : nothing, liveTable(state)];
}

function draw() {
  if (shown) render([shown.banner === AWAY ? nothing : poorPicture(shown), view(shown)], main);
}

allowSound(draw);
watchState((state) => {
  shown = state ?? (shown && { ...shown, banner: AWAY });
  keepScreenOn(Boolean(state && isLive(state)));
  if (state) hear(state);
  draw();
});
