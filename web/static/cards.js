// Cards drawn as cards. The suits are shapes, so they need no font and never rest on colour.
import { h, svg } from "./dom.js";

export const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
export const SUITS = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };
const RANK_WORDS = { A: "ace", J: "jack", Q: "queen", K: "king" };
const STEM = "M-1 2Q-1 8-4 10H4Q1 8 1 2Z";
const SHAPES = {
  D: ["M0-10Q3-4 8 0Q3 4 0 10Q-3 4-8 0Q-3-4 0-10Z"],
  H: ["M0 10C-3 4-9.500 1-9.500-4.500A4.800 4.800 0 0 1 0-5A4.800 4.800 0 0 1 9.500-4.500C9.500 1 3 4 0 10Z"],
  S: ["M0-10C-3-5-9-2-9 2.500A4.500 4.300 0 0 0 0 3A4.500 4.300 0 0 0 9 2.500C9-2 3-5 0-10Z", STEM],
  C: ["M0-1a4.500 4.500 0 1 1 .1 0ZM-.5 1.500a4.500 4.500 0 1 0 0 .1ZM.5 1.500a4.500 4.500 0 1 1 0 .1Z", "M-2-2H2V3H-2Z", STEM],
  joker: ["M0-10 2.900-3.500 9.500-3 4.500 1.700 6 8.500 0 5-6 8.500-4.500 1.700-9.500-3-2.900-3.500Z"],
};

const parts = (card) => (card === "joker" ? ["Joker", "joker"] : [card.slice(0, -1), card.slice(-1)]);
const ink = (suit) => (suit === "H" || suit === "D" ? "red" : "black");
const pip = (suit, x, y, scale) =>
  svg("g", { transform: `translate(${x} ${y}) scale(${scale})` }, SHAPES[suit].map((d) => svg("path", { d })));

export function cardName(card) {
  const [rank, suit] = parts(card);
  return card === "joker" ? card : `${RANK_WORDS[rank] ?? rank} of ${SUITS[suit]}`;
}

/** A big card, made to be read across a room. Without a card, its empty place. */
export function drawCard(card) {
  if (!card) return h("div", { class: "card empty", role: "img", "aria-label": "no card" });
  const [rank, suit] = parts(card);
  const corner = (turn) => svg("g", { transform: `rotate(${turn} 50 70)` },
    svg("text", { x: 13, y: 18, "font-size": 15 }, card === "joker" ? "" : rank), pip(suit, 13, 28, 0.55));
  return svg("svg", { class: `card ${ink(suit)}`, viewBox: "0 0 100 140", role: "img", "aria-label": cardName(card) },
    corner(0), corner(180),
    svg("text", { x: 50, y: 74, "font-size": card === "joker" ? 27 : rank === "10" ? 50 : 58 }, rank),
    pip(suit, 50, 102, 1.8));
}

export const suitSign = (suit) => svg("svg", { viewBox: "-11 -11 22 22", "aria-hidden": "true" }, pip(suit, 0, 0, 1));

/** A card small enough for a line of text. */
export function cardChip(card) {
  const [rank, suit] = parts(card);
  return h("span", { class: `chip ${ink(suit)}`, role: "img", "aria-label": cardName(card) }, card === "joker" ? "" : rank, suitSign(suit));
}
