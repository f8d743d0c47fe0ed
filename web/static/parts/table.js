// The felt: names, cards left, the two piles, the match and the latest call.
import { clock, counted } from "../lib/format.js";
import { namesOf } from "../lib/state.js";
import { html, keyed, nothing } from "../vendor/lit.js";
import { callIcon } from "./calls.js";
import { bigCard } from "./cards.js";

/** @typedef {{ name: string, dealt: number, cards_left: number | null, fewest_left: number | null }} Seat */

const ONE_LINE = 12; // letters of a name

/** Lets the style sheet size a text by its length, so that a long one shrinks and is never cut. */
export const fitted = (/** @type {string} */ text) => `--letters: ${Math.max(text.length, 1)}`;

/** The same for a name. A long one may take two lines. */
function fittedName(/** @type {string} */ name) {
  const longestWord = Math.max(...name.split(" ").map((word) => word.length));
  return `--letters: ${Math.max(longestWord, Math.min(name.length, ONE_LINE), name.length * 0.6)}`;
}

/** One number, since a range would be read as a score: the most that they can hold. */
export const cardsLeft = (/** @type {Seat} */ { cards_left: most }) => String(most ?? "?");

/** Any doubt about that number. */
export function countDoubt(/** @type {Seat} */ { cards_left: most, fewest_left: fewest }) {
  if (most === null || fewest === null || fewest === most) return "";
  return `or ${most - fewest === 1 ? fewest : "fewer"}`;
}

/** What that number counts, and the doubt. */
export function countLabel(/** @type {Seat} */ seat) {
  const [label, doubt] = [`${seat.cards_left === 1 ? "card" : "cards"} left`, countDoubt(seat)];
  return doubt ? `${label}, ${doubt}` : label;
}

/** @type {(seat: Seat, index: number, computer?: Api.ComputerState | null) => unknown} */
function seatView(seat, index, computer) {
  const [count, most, fewest] = [cardsLeft(seat), seat.cards_left ?? 0, seat.fewest_left ?? 0];
  const backs = Array.from({ length: seat.dealt }, (_, place) =>
    place < fewest ? "held" : place < most ? "maybe" : "",
  );
  return html`<div class="seat seat-${index + 1}">
    <p class="name" .style=${fittedName(seat.name)}><bdi>${seat.name}</bdi></p>
    <p class="count">
      <b .style=${fitted(count)}>${count}</b>
      <span>${countLabel(seat)}</span>
      <span class="backs" aria-hidden="true">${backs.map((kind) => html`<i class=${kind}></i>`)}</span>
    </p>
    ${computer ? html`<p class="says">${index && computer.stuck ? "I’m stuck" : nothing}</p>` : nothing}
  </div>`;
}

/** @type {(card: string | null, pile: Api.Pile, computer?: Api.ComputerState | null) => unknown} */
const pileView = (card, pile, computer) =>
  html`<figure class=${computer?.on_top.includes(pile) ? "virtual" : ""} aria-label="The ${pile} pile">
    ${keyed(card, bigCard(card))}
    ${computer?.slap ? html`<figcaption>${counted(computer.slap.sizes[pile], "card")}</figcaption>` : nothing}
  </figure>`;

/** @type {(seats: Seat[], tops: (string | null)[], computer?: Api.ComputerState | null) => unknown} */
export const seatsAndPiles = (seats, [left, right], computer) =>
  html`${seats.map((seat, index) => seatView(seat, index, computer))}
    <div class="piles">${pileView(left, "left", computer)} ${pileView(right, "right", computer)}</div>`;

/** @type {(names: string[], round: number, holdings: number[]) => unknown} */
export const spitShares = (names, round, [one, two]) =>
  html`<span class="shares" title="${names[0]} holds ${one} cards and ${names[1]} ${two}">
    Round ${round} · ${one} v ${two}
  </span>`;

/** @type {(form: string, target: number) => string} */
export const matchLength = (form, target) =>
  ({ "best-of": `Best of ${target}`, points: `First to ${target}` })[form] ?? "Single game";

/** @param {Api.LiveState} state */
export function matchScore({ match, rules }) {
  const [form, target] = match ? [match.form, match.target] : [rules.match, rules.match_target];
  if (form === "single") return nothing;
  const [one, two] = match?.score ?? [0, 0];
  return html`<span class="match">
    <span>${matchLength(form, target)}</span>
    <b><span class="of-1">${one}</span>–<span class="of-2">${two}</span></b>
  </span>`;
}

/** @param {Api.LiveState} state */
function statusLine(state) {
  const { game } = state;
  const flips = game && game.flips_left !== null ? `${counted(game.flips_left, "flip")} left` : "";
  return html`<div class="status">
    <span role="timer">${clock(game ? (game.ended ?? state.time) - game.started : 0)}</span>
    <span>${matchScore(state)}</span>
    <span>${game?.round && game.holdings ? spitShares(namesOf(state), game.round, game.holdings) : flips}</span>
  </div>`;
}

/**
 * @param {Api.Banner} banner
 * @param {unknown} [buttons]
 */
export const bannerView = ({ tone, title, line, count }, buttons = nothing) =>
  html`<div class="banner ${tone}">
    <div class="words">
      <h1 .style=${fitted(title)}>${callIcon(tone)}<span>${title}</span></h1>
      <p .style=${fitted(line)}>${line}</p>
    </div>
    ${count ? keyed(count, html`<b class="count-in">${count}</b>`) : nothing} ${buttons}
  </div>`;

/**
 * @param {Api.LiveState} state
 * @param {unknown} [buttons] What the banner asks for, where there is somebody to tap it.
 */
export const liveTable = (state, buttons) =>
  html`<section class="felt table ${state.source?.ended ? "ended" : ""} ${state.computer ? "against" : ""}" aria-label="The table">
    <div class="cloth">
      ${statusLine(state)}
      ${seatsAndPiles(state.players, [state.piles.left.card, state.piles.right.card], state.computer)}
      ${bannerView(state.banner, buttons)}
    </div>
  </section>`;

/** @param {Api.LiveState} state */
export const poorPicture = ({ poor_picture: isPoor, advice }) =>
  isPoor
    ? html`<p class="poor-strip" role="alert"><b>The picture is too poor to trust the calls.</b> ${advice[0].text}</p>`
    : nothing;
