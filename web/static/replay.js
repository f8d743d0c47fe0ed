// A past game: the verdict first, then the video, the table at the playhead, and the calls.
import { get, send } from "./api.js";
import { callList, headline, sign } from "./calls.js";
import { drawCard } from "./cards.js";
import { raceChart } from "./charts.js";
import { corrections } from "./corrections.js";
import { button, clock, field, fill, h, onKeys, panel, redraw, toast, when } from "./dom.js";
import { playhead } from "./playhead.js";
import { figuresTable, matchScore, race, tugOfWar } from "./scoreboard.js";

const FRAME = 1 / 30; // seconds
const MARGIN = 1.5; // seconds shown before the first call and after the last
const SLACK = 0.002; // seconds by which a video's clock may round a time down

function transport(head, goTo, signal) {
  const step = (frames) => () => (head.play(false), head.seek(head.time + frames * FRAME));
  const keys = { "[": goTo(-1), ",": step(-1), k: () => head.play(!head.playing), ".": step(1), "]": goTo(1) };
  const toggle = button("Play", keys.k, { class: "primary", "aria-keyshortcuts": "k" });
  const named = (label, key) => button([label, h("kbd", { "aria-hidden": "true" }, key)], keys[key], { "aria-keyshortcuts": key });
  const rate = h("select", { "aria-label": "Speed", onchange: () => head.play(head.playing, Number(rate.value)) },
    [[1, "Full speed"], [0.5, "Half speed"], [0.25, "Quarter speed"], [0.1, "Tenth speed"]].map(([value, text]) => h("option", { value }, text)));
  onKeys(keys, signal);
  return { toggle, controls: [named("Previous call", "["), named("Frame back", ","), toggle, named("Frame on", "."), named("Next call", "]"), rate] };
}

function keeping(game, change) {
  const link = (text, path) => h("a", { class: "button", href: `/api/sessions/${game.session}/${path}`, download: true }, text);
  const names = game.players.map((name, seat) => h("input", { value: game.player_ids[seat] ? name : "", maxlength: 40 }));
  return [
    h("div", { class: "row" }, field("Player 1", names[0]), field("Player 2", names[1]),
      button("Save names", () => change({ names: names.map((name) => name.value) }))),
    h("div", { class: "row" },
      button(game.starred ? "★ Starred: its video is kept" : "☆ Star, to keep its video", () => change({ starred: !game.starred }), { "data-key": "star" }),
      link("Export archive", "archive.zip"), link("Export sightings", "sightings.csv")),
  ];
}

export async function replayPage(signal, id, query) {
  let game = await get(`/games/${id}`);
  let chosen = null;
  const part = (name, tag = "div") => h(tag, { class: name });
  const [verdict, marks, cards, tug, sharing, charts, keep] = ["panel verdict", "marks", "cards", "tug", "row", "stack", "stack"].map((name) => part(name));
  const [seats, list, time] = [[part("race one"), part("race two")], part("calls", "ol"), part("clock", "b")];
  const [start, end] = [Math.max(game.start - MARGIN, game.videos[0]?.start <= game.start ? game.videos[0].start : 0), game.end + MARGIN];
  const standing = () => game.calls.filter((call) => !call.withdrawn);
  const head = playhead(game, start, end, moved, signal);
  const select = (call) => ((chosen = call.id), head.play(false), head.seek(call.time));
  const current = () => standing().find((call) => call.id === chosen && Math.abs(call.time - head.time) < 1)
    ?? standing().findLast((call) => call.time <= head.time + SLACK);
  const goTo = (step) => () => {
    const calls = standing();
    const at = calls.indexOf(current());
    const target = calls[step < 0 && at >= 0 && head.time - calls[at].time > 0.3 ? at : at + step];
    if (target) select(target);
  };
  const { toggle, controls } = transport(head, goTo, signal);
  const slider = h("input", { type: "range", min: start, max: end, step: "any", "aria-label": "Time", oninput: () => head.seek(Number(slider.value)) });
  const correct = corrections(async (command) => {
    if (await send(`/sessions/${game.session}/commands`, command)) show(await send(`/games/${id}`, null, "GET"));
  }, signal);

  function moved() {
    const call = current();
    const moment = game.moments.findLast((each) => each.time <= head.time + SLACK) ?? { ...game.moments[0], tops: [null, null] };
    const { rounds, stock, cards: dealt } = game.rule_settings;
    slider.value = head.time;
    slider.setAttribute("aria-valuetext", (time.textContent = clock(head.time, true)));
    toggle.textContent = head.playing ? "Pause" : "Play";
    redraw(cards, moment.tops, () => moment.tops.map((card) => h("figure", {}, drawCard(card))));
    redraw(tug, [moment.holdings, moment.round, game.players], () => rounds && moment.holdings && tugOfWar(game.players, moment.round, moment.holdings));
    seats.forEach((seat, index) => redraw(seat, [moment.left, game.players], () =>
      race(game.players[index], index + 1, rounds ? stock : dealt[index], moment.left?.[index])));
    redraw(list, [game.calls, game.players, call?.id].map((each) => each?.length ?? each).concat(game.verdict), () => callList(game.calls, game.players, 0, call?.id, select));
    const row = list.querySelector("[aria-pressed=true]");
    if (row && head.playing) list.scrollTop = row.offsetTop - list.clientHeight / 2;
    redraw(sharing, call?.id, () => [
      button("Link to this moment", () => {
        history.replaceState(null, "", `#/game/${id}?t=${head.time.toFixed(3)}`);
        navigator.clipboard?.writeText(location.href).then(() => toast("The link is copied."), () => toast("The link is in the address bar."));
      }),
      call && h("a", { class: "button", href: `/api/sessions/${game.session}/clips/${call.id}`, download: true }, "Save this call as a clip"),
    ]);
    correct.update({ call, chosen: true, names: game.players, session: game.session, started: true, anchor: standing()[0].id });
  }

  function show(fresh) {
    if (!fresh) return;
    game = fresh;
    const others = game.session_games.length > 1 && game.session_games.map((other, index) =>
      [" ", h("a", { href: `#/game/${other}`, "aria-current": other === game.id && "true" }, `Game ${index + 1}`)]);
    fill(verdict, h("h1", {}, game.verdict[0]),
      h("ul", { class: "lines" }, [...game.verdict.slice(1), game.note].filter(Boolean).map((line) => h("li", {}, line))),
      h("p", { class: "quiet" }, `${when(game.started)} · ${game.rules}${game.kind === "demo" ? " · simulated" : ""} · ${matchScore(game.match)}`,
        !game.videos.length && " · no video, so the cards are drawn from the log", others));
    fill(marks, standing().map((call) => button(["play", "flip"].includes(call.call) ? "" : sign(call), () => select(call), {
      class: `mark ${call.call}`, tabindex: -1, "aria-label": `${headline(call, game.players)} at ${clock(call.time, true)}`,
      style: { left: `${(100 * (call.time - start)) / (end - start)}%` },
    })));
    fill(charts, raceChart(game), game.rule_settings.rounds && [h("h2", {}, "The tug of war"), raceChart(game, "holdings")], figuresTable(game.players, game.figures));
    redraw(keep, [game.players, game.starred], () => keeping(game, (changes) => send(`/games/${id}`, changes).then(show)));
    moved();
  }

  show(game);
  head.seek(Number(query.get("t")) || start);
  const element = h("div", { class: "sheet replay" }, verdict,
    h("div", { class: "stage" }, head.video, h("section", { class: "felt", "aria-label": "The table at the playhead" }, tug, seats[1], h("div", { class: "middle" }, cards), seats[0])),
    h("section", { class: "panel", "aria-label": "Playback" }, h("div", { class: "timeline" }, marks, slider), h("div", { class: "row" }, time, controls)),
    h("div", { class: "columns" }, panel("Calls", correct.element, sharing, list), h("div", { class: "stack" }, panel("The race", charts), panel("Keeping it", keep))));
  return { element };
}
