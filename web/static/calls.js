// Calls in words, and as a list.
import { cardChip } from "./cards.js";
import { button, clock, h } from "./dom.js";

const KINDS = {
  flip: ["↻", "Flip"], play: ["✓", "Play"], foul: ["✕", "Foul"], late: ["⇥", "Too late"],
  unsure: ["?", "Unsure"], take_back: ["↩", "Taken back"], stall: ["‖", "Stuck?"],
  reshuffle: ["⇄", "Reshuffle"], win: ["★", "Wins"], no_win: ["☆", "No win"], abandon: ["■", "Abandoned"],
  claim: ["!", "Speed!"], round: ["◆", "Round over"], took: ["↧", "Pile taken"],
};

export const sign = (call) => KINDS[call.call][0];
export const signOf = (kind) => KINDS[kind] && h("span", { class: "sign", "aria-hidden": "true" }, KINDS[kind][0]);
const title = (call) => KINDS[call.call][1];
export const isLanding = (call) => ["flip", "play", "foul", "late", "unsure"].includes(call.call);

/** The reason, less the words that the title has said already. */
export const detail = (call) => call.reason.replace(/^(Stuck\?|Abandoned) ?/, "");

export function headline(call, names) {
  const name = call.player && names[call.player - 1];
  if (call.call === "win") return `${name} wins`;
  return name ? `${title(call)}: ${name}` : title(call);
}

export function callList(calls, names, zero, selected, onSelect) {
  return calls.map((call) =>
    h("li", { class: `call ${call.call}${call.withdrawn ? " withdrawn" : ""}` },
      button([
        h("time", {}, clock(call.time - zero)),
        signOf(call.call),
        call.card ? cardChip(call.card) : h("span"),
        h("span", { class: "words" },
          h("b", {}, headline(call, names)), " ", detail(call), call.withdrawn && h("span", { class: "unseen" }, " (withdrawn)")),
      ], () => onSelect(call), { "aria-pressed": String(call.id === selected), "data-key": call.id })));
}

/** The picture that a card's call was based on. It hides itself if none was kept. */
export const evidence = (session, call) =>
  session && call?.card && h("img", {
    class: "evidence", src: `/api/sessions/${session}/pictures/${call.cause}?call=${call.id}`,
    alt: `The ${call.pile} pile when the call was made`, onerror: (event) => event.target.remove(),
  });
