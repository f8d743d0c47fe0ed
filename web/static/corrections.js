// The players' last word: one tap or key each, the same in live play and in a replay.
import { evidence, headline, isLanding, detail } from "./calls.js";
import { RANKS, SUITS, cardChip } from "./cards.js";
import { button, field, h, onKeys, redraw } from "./dom.js";

function pickCard(heading, extras, onPick) {
  const cards = [...Object.keys(SUITS).flatMap((suit) => RANKS.map((rank) => rank + suit)), "joker"];
  const dialog = h("dialog", { "aria-label": heading, onclose: () => dialog.remove() },
    h("h2", {}, heading), h("div", { class: "row" }, extras),
    h("div", { class: "picker" }, cards.map((card) => button(cardChip(card), () => {
      dialog.close();
      onPick(card);
    }))),
    button("Cancel", () => dialog.close()));
  document.body.append(dialog);
  dialog.showModal();
}

function addCard({ call, names, chosen }, obey) {
  const options = (pairs, value) => pairs.map(([key, text]) => h("option", { value: key, selected: key === value }, text));
  const pile = h("select", {}, options([["left", "Left"], ["right", "Right"]], call?.pile));
  const player = h("select", {}, options([[1, names[0]], [2, names[1]], [0, "Nobody: a flip"]], call?.player));
  // A missed card usually shows up as a misfit after it, so that is where it goes by default.
  const before = call && (chosen || ["unsure", "foul", "late"].includes(call.call));
  pickCard(before ? "Add a card just before this call" : "Add a missed card", [field("Pile", pile), field("Played by", player)],
    (card) => obey({ action: "add_card", card, pile: pile.value, player: Number(player.value) || null, call: before ? call.id : null }));
}

function actionsFor(view, obey) {
  const { call, names, live } = view;
  const on = (action, more) => () => obey({ action, call: call.id, ...more });
  const is = (...kinds) => kinds.includes(call?.call);
  const landing = Boolean(call && isLanding(call));
  const ofGame = (action, player) => () => obey({ action, player, call: live ? null : view.anchor });
  const seats = [1, 2];
  return {
    ofCall: [
      ["c", "Wrong card", landing, () => pickCard("Which card was it?", [], (card) => on("wrong_card", { card })())],
      ["p", "Wrong player", landing || is("win", "took"), on("wrong_player", { player: call?.player === 1 ? 2 : 1 })],
      ["n", "No foul", is("foul", "late", "unsure"), on("no_foul")],
      ["f", "That was a flip", landing && !is("flip"), on("was_flip")],
      ["a", "Add a card", Boolean(call), () => addCard(view, obey)],
      ["x", "Remove", Boolean(call) && !is("took"), on("remove")],
      ["u", "Undo", true, () => obey({ action: "undo" })],
    ],
    ofGame: [
      ...(live ? [
        ["b", view.paused ? "Resume" : "Pause", true, () => obey({ action: view.paused ? "resume" : "pause" })],
        ...seats.map((seat) => [String(seat), `Speed! ${names[seat - 1]}`, view.started, ofGame("speed", seat)]),
      ] : []),
      ...seats.map((seat) => ["qw"[seat - 1], `${names[seat - 1]} won`, view.started, ofGame("winner", seat)]),
      ["g", "Abandon", view.started, ofGame("abandon", null)],
    ],
  };
}

/** `update` takes the call in question, the names, and the state of the game. */
export function corrections(obey, signal) {
  const subject = h("div", { class: "subject" });
  const buttons = h("div", { class: "actions" });
  let actions = { ofCall: [], ofGame: [] };
  const run = (key) => () => {
    const [, , enabled, act] = [...actions.ofCall, ...actions.ofGame].find(([own]) => own === key) ?? [];
    if (enabled) act();
  };
  onKeys(Object.fromEntries([..."cpnfaxub12qwg"].map((key) => [key, run(key)])), signal);
  const group = (label, list) => h("div", { role: "group", "aria-label": label }, list.map(([key, text, enabled]) =>
    button([text, h("kbd", { "aria-hidden": "true" }, key)], run(key), { disabled: !enabled, "aria-keyshortcuts": key, "data-key": key })));

  function update(view) {
    const { call, names, session } = view;
    actions = actionsFor(view, obey);
    redraw(subject, [session, call?.id, names], () => call
      ? [evidence(session, call), h("p", {}, h("b", {}, headline(call, names)), h("br"), detail(call))]
      : h("p", { class: "quiet" }, "Calls can be corrected here."));
    redraw(buttons, actions, () => [group("Correct this call", actions.ofCall), group("The game", actions.ofGame)]);
  }

  return { element: h("section", { class: "corrections", "aria-label": "Corrections" }, subject, buttons), update };
}
