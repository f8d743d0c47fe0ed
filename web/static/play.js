// The page for all of play: readable from across the room, and never in need of a touch.
import { send } from "./api.js";
import { callList, detail, headline, isLanding, signOf } from "./calls.js";
import { drawCard } from "./cards.js";
import { corrections } from "./corrections.js";
import { button, clock, h, redraw } from "./dom.js";
import { livePicture, photoFinish } from "./picture.js";
import { figuresTable, matchScore, race, tugOfWar } from "./scoreboard.js";
import { COUNT_IN, countInBeat } from "./sound.js";

const LINGER = 7; // seconds for which a foul stays the headline and the call to correct
const VIEWS = { covered: "◌ Hidden", lost: "◌ Not in view", empty: "○ Empty", back: "● Face down" };

/** What the big banner says: its kind, its headline, the line below, and any buttons. */
function banner(state, last, names, obey) {
  const { phase, game, source } = state;
  if (!source) {
    return ["idle", "No camera yet", "Choose one on the set-up page, or watch a simulated game.",
      [h("a", { class: "button", href: "#/setup" }, "Set up"), button("Watch the demo", () => send("/settings", { source: "demo" }), { class: "primary" })]];
  }
  if (phase === "paused") return ["idle", "Paused", "Nothing is judged until you resume."];
  if (phase === "over") {
    const result = state.calls.findLast((call) => ["win", "no_win", "abandon"].includes(call.call) && !call.withdrawn) ?? last;
    const match = state.match?.winner && state.match.form !== "single" ? ` ${state.match.winner} takes the match.` : "";
    return [result.call, headline(result, names), `${result.reason}.${match} Deal again for a rematch.`];
  }
  if (phase === "asking") {
    return ["idle", "Who won?", "The count could not tell. The next game need not wait for the answer.",
      names.map((name, index) => button(`${name} won`, () => obey({ action: "winner", player: index + 1 })))];
  }
  if (source.lost) return ["lost", "No picture", "Nothing is judged until it is back."];
  if (phase === "waiting" || !last) return ["idle", "Ready", "Turn up the two centre cards to start."];
  if (phase === "stalled") {
    const word = COUNT_IN.words[countInBeat(state)];
    const spent = game.round ? "No flips left: each take a pile." : "No flips left: reshuffle.";
    const prompt = state.calls.findLast((call) => call.call === "stall") ?? last;
    return ["stall", word ? `Stuck? ${word}` : "Stuck?", game.flips_left === 0 ? spent : detail(prompt)];
  }
  const swap = last.call === "took" && button("Other way round", () => obey({ action: "wrong_player", call: last.id, player: 3 - last.player }));
  return [last.call, headline(last, names), detail(last), swap && [swap]];
}

export function playPage(signal) {
  const part = (name, tag = "div") => h(tag, { class: name });
  const [status, tug, cards, shout, figures] = ["status", "tug", "cards", "shout", "figures"].map((name) => part(name));
  const seats = [part("race one"), part("race two")];
  const list = h("ol", { class: "calls", "aria-label": "Calls, newest first" });
  const picture = livePicture(signal);
  const finish = photoFinish(signal);
  let chosen = null;
  let latest = null;
  const obey = async (command) => {
    chosen = null;
    update((await send("/commands", command)) ?? latest);
  };
  const correct = corrections(obey, signal);

  function update(state) {
    latest = state;
    const { game, calls } = state;
    const names = state.players.map((player) => player.name);
    const standing = calls.filter((call) => !call.withdrawn);
    const accused = standing.findLast((call) => ["foul", "late"].includes(call.call) && state.time - call.called_at < LINGER);
    const picked = standing.find((call) => call.id === chosen);
    const last = standing.at(-1);

    const elapsed = clock(game ? (game.ended ?? state.time) - game.started : 0);
    const flips = game?.flips_left == null ? null : `${game.flips_left} flip${game.flips_left === 1 ? "" : "s"} left`;
    redraw(status, [elapsed, flips, state.match, state.rules.name], () => [
      h("b", { class: "clock", role: "timer" }, elapsed),
      h("span", {}, state.match && state.match.form !== "single" ? matchScore(state.match) : `Rules: ${state.rules.name}`),
      h("span", {}, flips),
    ]);
    redraw(tug, [game?.holdings, game?.round, names], () => game?.holdings && tugOfWar(names, game.round, game.holdings));
    state.players.forEach((player, index) =>
      redraw(seats[index], player, () => race(player.name, player.seat, player.dealt, player.cards_left, player.fewest_left)));
    const piles = Object.entries(state.piles).map(([pile, { card, view }]) => [pile, card, VIEWS[view] ?? "● In view"]);
    redraw(cards, piles, () => piles.map(([pile, card, view]) =>
      h("figure", { "aria-label": `The ${pile} pile` }, drawCard(card), h("figcaption", {}, view))));

    const said = banner(state, last?.call === "play" ? accused ?? last : last, names, obey);
    shout.className = `shout ${said[0]}`;
    redraw(shout, [said.slice(0, 3), last?.id], () => [h("h1", {}, signOf(said[0]), said[1]), h("p", {}, said[2]), said[3] && h("p", { class: "row" }, said[3])]);
    const summary = state.phase === "over" && game.summary;
    redraw(figures, [summary?.figures, names, state.game_id], () => summary && [
      figuresTable(names, summary.figures), state.game_id && h("a", { href: `#/game/${state.game_id}` }, "Replay this game"),
    ]);

    picture.update(state);
    finish.show(state.photo_finish, state.photo_finish && state.photo_finish.call === accused?.id ? accused : null);
    redraw(list, [state.session, calls.map((call) => [call.id, call.withdrawn]), names, chosen], () =>
      callList(calls.filter((call) => !call.withdrawn || !["play", "unsure"].includes(call.call)).reverse(), names, game?.started, chosen, (call) => {
        chosen = chosen === call.id ? null : call.id;
        update(latest);
      }));
    correct.update({
      call: picked ?? accused ?? standing.findLast((call) => isLanding(call) || call.call === "took"), chosen: Boolean(picked),
      names, session: state.session, live: true, started: Boolean(game), paused: state.phase === "paused",
    });
  }

  const element = h("div", { class: "live" },
    h("section", { class: "felt", "aria-label": "The table" }, status, tug, seats[1], h("div", { class: "middle" }, cards, figures), seats[0], shout),
    h("aside", { "aria-label": "Camera and calls" }, h("div", { class: "screen" }, picture.element, finish.element), correct.element, list));
  return { element, update };
}
