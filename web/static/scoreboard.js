// The parts of the table that live play and replays both draw.
import { h, table } from "./dom.js";

/** A player's cards left, as a row of card backs that empties toward the win. */
export function race(name, seat, dealt, most, fewest = most) {
  const count = most == null ? "?" : fewest === most ? most : fewest === 0 && most > 3 ? `≤${most}` : `${fewest}–${most}`;
  const state = (index) => (index < fewest ? "held" : index < most ? "maybe" : null);
  return [
    h("span", { class: "name" }, h("small", {}, `Player ${seat}`), h("bdi", {}, name)),
    h("span", { class: "backs", "aria-hidden": "true" }, Array.from({ length: dealt }, (_, index) => h("i", { class: state(index) }))),
    h("span", { class: "count" }, h("b", {}, String(count)), h("small", {}, "left")),
  ];
}

/** Spit's tug of war: how the deck is shared out this round. */
export const tugOfWar = (names, round, [one, two]) => [
  h("span", {}, h("bdi", {}, names[0]), " ", h("b", {}, String(one))),
  h("span", { class: "rope", role: "img", "aria-label": `Round ${round}: ${one} cards to ${two}`, style: { "--share": `${(100 * one) / (one + two)}%` } }, h("span", {}, `Round ${round}`)),
  h("span", {}, h("b", {}, String(two)), " ", h("bdi", {}, names[1])),
];

export function matchScore(match) {
  const form = { single: "Single game", "best-of": `Best of ${match.target}`, points: `First to ${match.target} points` }[match.form];
  return `${form}: ${match.players[0]} ${match.score[0]}–${match.score[1]} ${match.players[1]}`;
}

export const seconds = (value) => (value == null ? null : `${value.toFixed(2)}\u00a0s`);

export const figuresTable = (names, figures) =>
  table(["Player", "Cards", "A minute", "Reaction", "Best", "Run", "Fouls"], figures.map((own, index) => [
    h("bdi", {}, names[index]), own.plays, own.cards_a_minute, seconds(own.median_reaction), seconds(own.best_reaction), own.longest_run, own.fouls,
  ]));
