// One page for everything, so that the tap which allows sound is needed only once.
import { get, send, watchState } from "./api.js";
import { button, fill, h, redraw } from "./dom.js";
import { historyPage } from "./history.js";
import { playPage } from "./play.js";
import { ladderPage, playerPage } from "./players.js";
import { replayPage } from "./replay.js";
import { rulesPage } from "./rules.js";
import { matchScore } from "./scoreboard.js";
import { setupPage } from "./setup.js";
import { hear, installSoundSwitch } from "./sound.js";

const PAGES = {
  play: [playPage, "Play"], setup: [setupPage, "Set-up"], rules: [rulesPage, "Rules"], history: [historyPage, "History"],
  game: [replayPage, "History"], players: [ladderPage, "Players"], player: [playerPage, "Players"],
};
const byId = (id) => document.getElementById(id);
let leaving = new AbortController();
let page = null;
let state = null;

async function route() {
  const [path, query] = location.hash.slice(2).split("?");
  const [name, id] = path.split("/");
  const [make, title] = Object.hasOwn(PAGES, name) ? PAGES[name] : PAGES.play;
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  let made;
  try {
    made = await make(signal, Number(id), new URLSearchParams(query));
  } catch (error) {
    made = { element: h("div", { class: "sheet" }, h("h1", {}, error.message)) };
  }
  if (signal.aborted) return;
  page = made;
  document.title = `${title} · speedref`;
  document.body.dataset.page = make === playPage ? "play" : name;
  for (const link of document.querySelectorAll(".bar nav a")) link.ariaCurrent = link.textContent === title ? "page" : null;
  fill(byId("page"), page.element).focus({ preventScroll: true });
  scrollTo(0, 0);
  if (state) page.update?.(state);
}

function notices(fresh) {
  if (!fresh) return ["speedref is not answering. This page will carry on by itself when it is back."];
  const advice = document.body.dataset.page === "play" ? fresh.advice.slice(0, 1) : [];
  return [...fresh.alerts, ...advice].map((notice) => notice.text);
}

function receive(fresh) {
  const [texts, offer] = [notices(fresh), fresh?.resume];
  const answer = (accept) => () => send("/resume", { accept });
  redraw(byId("notices"), [texts, offer], () => [
    texts.map((text) => h("p", { class: "notice" }, `! ${text}`)),
    offer && h("p", { class: "notice row" }, `A match was cut short. ${matchScore(offer)}`,
      button("Resume it", answer(true), { class: "primary" }), button("Start afresh", answer(false))),
  ]);
  if (!fresh) return;
  state = fresh;
  byId("recording").hidden = state.recording === "off";
  byId("recording").textContent = state.recording === "table" ? "● Recording the table" : "● Recording";
  hear(state);
  page?.update?.(state);
}

const root = document.documentElement;
root.style.colorScheme = localStorage.getItem("theme") ?? "";
byId("theme").addEventListener("click", () => {
  const dark = root.style.colorScheme ? root.style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem("theme", (root.style.colorScheme = dark ? "light" : "dark"));
});
installSoundSwitch(byId("sound"));
addEventListener("hashchange", route);

const first = await get("/state").catch(() => null);
if (!location.hash) history.replaceState(null, "", first && (!first.source || (first.source.kind === "phone" && !first.source.size)) ? "#/setup" : "#/play");
await route();
receive(first);
watchState(receive);
