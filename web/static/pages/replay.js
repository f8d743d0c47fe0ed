// A past game: the verdict first, then the video, the table at the playhead, and the calls.
import { ask, change, isPairedDevice } from "../lib/api.js";
import { choose, toast } from "../lib/dialogs.js";
import { noteCommand } from "../lib/fixed.js";
import { day, hour } from "../lib/format.js";
import { onKeys } from "../lib/input.js";
import { callList } from "../parts/calls.js";
import { raceChart } from "../parts/charts.js";
import { askResult, fixesFor, fixKeys, offerFixes, subject, undoFix } from "../parts/fixes.js";
import { saveFile } from "../parts/highlights.js";
import { icon } from "../parts/icons.js";
import { figuresTable, housekeeping, whenFilmed, whoPlayed } from "../parts/keeping.js";
import { knownPlayers } from "../parts/name-tags.js";
import { Playhead } from "../parts/playhead.js";
import { matchLength, seatsAndPiles, spitShares } from "../parts/table.js";
import { transport } from "../parts/transport.js";
import { html, nothing } from "../vendor/lit.js";
import { typedResultPage } from "./typed-result.js";

const SLACK = 0.002; // seconds by which a video's clock may round a time down
const NEAR = 1; // seconds from a chosen call within which it stays chosen
const JUST_AFTER = 0.3; // seconds after a call within which "previous" means the one before it

/** @type {(game: Api.GameDetails, time: number) => unknown} */
function tableAt({ moments, players, rule_settings: rules }, time) {
  const moment = moments.findLast((each) => each.time <= time + SLACK) ?? {
    ...moments[0],
    tops: [null, null],
  };
  const seats = players.map((name, seat) => {
    const left = moment.left?.[seat] ?? null;
    return {
      name,
      dealt: rules.rounds ? rules.stock : rules.cards[seat],
      cards_left: left,
      fewest_left: moment.fewest?.[seat] ?? left,
    };
  });
  return html`<section class="felt table small" aria-label="The table at the playhead">
    <div class="cloth">
      <div class="status">${rules.rounds && moment.holdings ? spitShares(players, moment.round, moment.holdings) : nothing}</div>
      ${seatsAndPiles(seats, moment.tops)}
    </div>
  </section>`;
}

/** @param {Api.GameDetails} game */
function occasion({ started, rules, kind, match, videos, session_games: games, id }) {
  const score =
    match.form !== "single" && `${matchLength(match.form, match.target)}: ${match.score.join("–")}`;
  const facts = [
    `${day(started)}, ${hour(started)}`,
    rules,
    kind === "demo" && "demo",
    score,
    !videos.length && "no video",
  ];
  const others = games.map(
    (other, index) =>
      html`<a class="button" href="#/game/${other}" aria-current=${other === id ? "true" : nothing}>Game ${index + 1}</a>`,
  );
  return html`<p class="quiet">${facts.filter(Boolean).join(" · ")}</p>
    ${games.length > 1 ? html`<nav class="pills" aria-label="Games of this session">${others}</nav>` : nothing}`;
}

/** @param {string | undefined} origin Where other devices find this computer, if they can. */
async function copyAddress(origin) {
  const address = `${origin ?? location.origin}/${location.hash}`;
  const copied = await navigator.clipboard?.writeText(address).then(
    () => true,
    () => false,
  );
  const where =
    origin || isPairedDevice
      ? "It opens on any paired phone or tablet."
      : "It opens only on this computer. For other devices, pair one in Settings, or save a clip.";
  toast(`The link is ${copied ? "copied" : address}. ${where}`);
}

/** @type {(visit: Visit) => Promise<Page>} */
export async function replayPage(visit) {
  const { id, query, signal } = visit;
  const [first, { local }, ladder] = await Promise.all([
    ask("GET /games/{}", { id }),
    ask("GET /settings"),
    ask("GET /players"),
  ]);
  if (first.kind === "typed") return typedResultPage(first, local, visit);
  const reach = local ? await ask("GET /pairing") : null;
  let game = first;
  let chosen = Number(query.get("call"));
  const head = new Playhead(() => game, visit);
  const standing = () => game.calls.filter((call) => !call.withdrawn);
  const current = () =>
    standing().find((call) => call.id === chosen && Math.abs(call.time - head.time) < NEAR) ??
    standing().findLast((call) => call.time <= head.time + SLACK);

  /** @param {Api.GameDetails | null} fresh */
  function show(fresh) {
    game = fresh ?? game;
    if (fresh && !signal.aborted) head.seek(head.time);
    return fresh;
  }
  /** @param {object} body */
  const save = async (body) => show(await change("POST /games/{}", { id, body }));
  /** @type {Obey} */
  async function obey(body) {
    const reply = await change("POST /games/{}/commands", { id, body });
    if (reply && "calls" in reply) noteCommand(id, body);
    if (!reply || "calls" in reply) return show(reply);
    const undo = await choose("No play is left in this game, so it has left the history.", [
      { label: "Undo that", value: true },
    ]);
    if (undo) return obey({ action: "undo" });
    location.hash = "#/history";
  }
  const stored = () => ({ names: game.players, session: game.session, obey });

  function updateAddress() {
    const place = new URLSearchParams({ t: head.time.toFixed(3), call: String(current()?.id ?? "") });
    history.replaceState(null, "", `#/game/${id}?${place}`);
  }
  /** @param {Api.CallReport} call */
  function select(call) {
    [chosen, head.playing] = [call.id, false];
    head.seek(call.time);
    updateAddress();
  }
  /** @param {number} step */
  function goToCall(step) {
    const [calls, call] = [standing(), current()];
    const again = step < 0 && call && head.time - call.time > JUST_AFTER;
    const target = again ? call : calls[(call ? calls.indexOf(call) : -1) + step];
    if (target) select(target);
  }
  function copyLink() {
    updateAddress();
    return copyAddress(reach?.origins[0]);
  }

  const controls = transport(head, goToCall, signal);
  /** @param {string} key */
  const fixOn = (key) =>
    [current() ?? []]
      .flat()
      .flatMap((call) => fixesFor(call, stored(), false))
      .find((fix) => fix.key === key);
  onKeys(fixKeys(stored, fixOn), signal);
  head.seek(Number(query.get("t")) || standing().find((call) => call.id === chosen)?.time || head.start);

  /** @type {number | undefined} */
  let scrolledTo;
  /** @param {number | undefined} call */
  function keepInView(call) {
    if (call === scrolledTo) return;
    scrolledTo = call;
    requestAnimationFrame(() => {
      const [list, row] = [document.querySelector(".calls"), document.querySelector(".calls [aria-current]")];
      if (!list || !(row instanceof HTMLElement)) return;
      const inView =
        row.offsetTop >= list.scrollTop &&
        row.offsetTop + row.offsetHeight <= list.scrollTop + list.clientHeight;
      if (!inView) list.scrollTop = row.offsetTop - list.clientHeight / 2;
    });
  }

  /** @param {Api.CallReport | undefined} call */
  const aboutCall = (call) =>
    html`${call ? subject(call, stored()) : html`<p class="subject quiet">Play the game, or choose a call.</p>`}
      <div class="row">
        <button ?disabled=${!call} @click=${() => call && offerFixes(call, stored(), false)}>${icon("fix")}Fix</button>
        <button @click=${undoFix(stored()).act}>${icon("back")}Undo</button>
        <button aria-label="Link to this moment" @click=${copyLink}>${icon("link")}Link</button>
        <button ?disabled=${!call} aria-label="Save this call as a clip" @click=${() => saveFile(`/api/sessions/${game.session}/clips/${call?.id}`)}>
          ${icon("film")}Clip
        </button>
      </div>`;

  function draw() {
    const call = current();
    keepInView(call?.id);
    const view = { names: game.players, zero: 0, chosen: call?.id, label: "Calls" };
    const page = {
      local,
      reload: () => ask("GET /games/{}", { id }).then(show),
      changeResult: () => askResult("How did this game end?", stored()),
    };
    return html`<div class="sheet replay">
      <header class="row apart verdict">
        <div class="stack"><h1>${game.verdict[0]}</h1>${occasion(game)}</div>
        <div class="row">
          <button aria-pressed=${game.starred} title="A star keeps its video" @click=${() => save({ starred: !game.starred })}>
            ${icon("star")}${game.starred ? "Starred" : "Star"}
          </button>
          <a class="button primary" href="#/result/${id}">${icon("trophy")}Result and highlights</a>
        </div>
      </header>
      ${game.note ? html`<p class="notice">${icon("warning")}<span>${game.note}</span></p>` : nothing}
      <div class="columns wide">
        <section class="panel stack" aria-label="Playback">
          <div class="theatre ${head.reel ? "filmed" : ""}">${head.video}${tableAt(game, head.time)}</div>
          ${controls(standing())}
        </section>
        <section class="panel stack log" aria-label="Calls">${aboutCall(call)} ${callList(game.calls, view, select)}</section>
      </div>
      <div class="columns">
        <section class="panel stack">
          <h2>The race</h2>
          ${raceChart(game.players, game.moments)}
          ${game.rule_settings.rounds ? html`<h2>The tug of war</h2>${raceChart(game.players, game.moments, "holdings")}` : nothing}
          <ul class="lines findings">${game.verdict.slice(1).map((line) => html`<li>${line}</li>`)}</ul>
        </section>
        <section class="panel stack">
          <h2>Who played</h2>
          ${whoPlayed(game, save)} ${knownPlayers(ladder.items)} ${figuresTable(game)}
          ${game.kind === "video" ? whenFilmed(game, save) : nothing}
        </section>
      </div>
      ${housekeeping(game, page)}
    </div>`;
  }
  return { draw };
}
