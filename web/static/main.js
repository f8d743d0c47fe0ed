// One document for every page, so that the tap which allows sound is needed only once.
import { ask, messageOf } from "./lib/api.js";
import { finishTyping, ignoreRepeats } from "./lib/input.js";
import { inGame, isLive, watchState } from "./lib/state.js";
import { chosenTheme, setTheme } from "./lib/theme.js";
import { allowSound, hear } from "./lib/voice.js";
import { keepScreenOn } from "./lib/wake.js";
import { computerPage } from "./pages/computer.js";
import { eveningPage } from "./pages/evening.js";
import { historyPage } from "./pages/history.js";
import { homePage } from "./pages/home.js";
import { playPage } from "./pages/play.js";
import { playerPage } from "./pages/player.js";
import { playersPage } from "./pages/players.js";
import { remotePage } from "./pages/remote.js";
import { replayPage } from "./pages/replay.js";
import { resultPage } from "./pages/result.js";
import { rosterPage } from "./pages/roster.js";
import { rulesPage } from "./pages/rules.js";
import { seasonPage } from "./pages/season.js";
import { settingsPage } from "./pages/settings.js";
import { setupPage } from "./pages/setup.js";
import { bar, notices } from "./parts/shell.js";
import { acceptDrops } from "./parts/uploads.js";
import { html, keyed, render } from "./vendor/lit.js";

/** @type {Record<string, { open: (visit: Visit) => Page | Promise<Page>, title: string, section?: string }>} */
const PAGES = {
  home: { open: homePage, title: "Welcome" },
  setup: { open: setupPage, title: "Set-up" },
  computer: { open: computerPage, title: "Play the computer", section: "setup" },
  rules: { open: rulesPage, title: "Rules", section: "setup" },
  play: { open: playPage, title: "Play" },
  remote: { open: remotePage, title: "Remote" },
  evening: { open: eveningPage, title: "Evening" },
  roster: { open: rosterPage, title: "Who is here?", section: "evening" },
  evenings: { open: seasonPage, title: "Evenings", section: "history" },
  history: { open: historyPage, title: "History" },
  game: { open: replayPage, title: "Replay", section: "history" },
  result: { open: resultPage, title: "Result", section: "history" },
  players: { open: playersPage, title: "Players" },
  player: { open: playerPage, title: "Player", section: "players" },
  settings: { open: settingsPage, title: "Settings" },
};

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

let state = await ask("GET /state");
let away = false;
let leaving = new AbortController();
/** @type {{ name: string, page: Page } | null} */
let shown = null;

function redraw() {
  if (!shown) return;
  render(bar(PAGES[shown.name].section ?? shown.name, redraw), byId("bar"));
  render(notices(state, { page: shown.name, away }), byId("notices"));
  render(keyed(shown, shown.page.draw(state)), byId("page"));
}

/** @type {(error: unknown) => Page} */
const failedPage = (error) => ({
  draw: () => html`<div class="sheet empty-state">
    <h1>That page cannot be shown</h1>
    <p class="quiet">${messageOf(error)}</p>
    <a class="button primary" href="#/history">See the history</a>
  </div>`,
});

async function route() {
  finishTyping();
  const [path, search] = location.hash.slice(2).split("?");
  const [wanted, id] = path.split("/");
  const name = Object.hasOwn(PAGES, wanted) ? wanted : "home";
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const visit = { signal, id: Number(id), query: new URLSearchParams(search), state: () => state, redraw };
  const page = await Promise.resolve(visit).then(PAGES[name].open).catch(failedPage);
  if (signal.aborted) return;
  shown = { name, page };
  document.title = `${PAGES[name].title} · speedref`;
  document.body.dataset.page = name;
  redraw();
  byId("page").focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** A page that nobody has steered goes to the game when there is one to watch. */
function followPlay() {
  const playing = inGame(state) && state.calls.some((call) => call.call === "play");
  const challenged = state.computer !== null && isLive(state);
  if (!location.hash && !state.looking && (playing || state.source?.kind === "file" || challenged)) {
    location.replace("#/play");
  }
}

setTheme(chosenTheme());
ignoreRepeats();
allowSound(redraw);
acceptDrops(redraw);
addEventListener("pagehide", finishTyping);
followPlay();
addEventListener("hashchange", route);
await route();
watchState((fresh) => {
  [state, away] = [fresh ?? state, !fresh];
  redraw();
  keepScreenOn(!away && isLive(state) && ["play", "remote", "setup"].includes(shown?.name ?? ""));
  if (fresh && shown?.name !== "remote") hear(fresh);
  followPlay();
});
