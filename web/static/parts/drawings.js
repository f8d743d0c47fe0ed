// Small pictures: the layouts, the house rules, and where the camera goes.
import { html, svg } from "../vendor/lit.js";
import { inkOf, partsOf, pip } from "./cards.js";

/** @type {(x: number, y: number, turn: number, scale: number, content: unknown) => unknown} */
const placed = (x, y, turn, scale, content) =>
  svg`<g transform="translate(${x} ${y}) rotate(${turn}) scale(${scale})">${content}</g>`;

/** @param {string} kind */
const blank = (kind) => svg`<rect class=${kind} x="-11" y="-15" width="22" height="30" rx="3" />`;

/** @type {(card: string, x: number, y: number, scale?: number, turn?: number) => unknown} */
export function faceUp(card, x, y, scale = 1, turn = 0) {
  const [rank, suit] = partsOf(card);
  const print = rank ? svg`<text y="0">${rank}</text>${pip(suit, 0, 7.5, 0.42)}` : pip(suit, 0, 0, 0.75);
  return placed(x, y, turn, scale, svg`${blank("face")}<g class="print ${inkOf(suit)}">${print}</g>`);
}

/** @type {(x: number, y: number, count?: number | string, owner?: string, scale?: number) => unknown} */
export const faceDown = (x, y, count = "", owner = "", scale = 1) =>
  placed(x, y, 0, scale, svg`${blank(`back ${owner}`)}<text class="number ${owner}" y="4">${count}</text>`);

/** @type {(path: string, x: number, y: number, turn?: number) => unknown} */
const arrow = (path, x, y, turn = 0) =>
  svg`<path class="arrow" d=${path} />${placed(x, y, turn, 1, svg`<path class="arrow" d="M-5-5 0 0-5 5" />`)}`;

/** @type {(content: unknown, label?: string) => unknown} */
const drawing = (content, label) =>
  html`<svg class="drawing" viewBox="0 0 180 112" role=${label ? "img" : "presentation"} aria-label=${label ?? ""}>
    ${content}
  </svg>`;

const HAND = 5; // cards
const STOCK_TOPS = ["4S", "JH", "8C", "2D", "KS"];

/** What is left of a player's cards once they have picked up a hand. */
const drawPile = (/** @type {number} */ cards) => Math.max(cards - HAND, 0);

/**
 * The table as it is dealt.
 * @param {Api.Rules} rules
 * @param {string} [label]
 */
export function layoutDrawing({ rounds, stock, cards, side_pile, flips_from }, label) {
  /** @type {(seat: number, y: number) => unknown} */
  const own = (seat, y) => {
    const owner = `of-${seat}`;
    if (rounds) return STOCK_TOPS.map((card, n) => faceUp(card, 50 + 20 * n, y, 0.75, seat === 2 ? 180 : 0));
    const fan = [-2, -1, 0, 1, 2].map((n) =>
      placed(
        90 + 8 * n,
        y + (seat === 1 ? 1 : -1) * Math.abs(n),
        (seat === 1 ? 9 : -9) * n,
        0.72,
        blank(`back ${owner}`),
      ),
    );
    return [fan, faceDown(seat === 1 ? 140 : 40, y, drawPile(cards[seat - 1]), owner, 0.9)];
  };
  const sides = rounds
    ? [
        faceDown(42, 56, Math.max(cards[1] - stock, 0), "of-2"),
        faceDown(138, 56, Math.max(cards[0] - stock, 0), "of-1"),
      ]
    : flips_from === "own-pile"
      ? [arrow("M40 36Q42 56 60 56", 60, 56), arrow("M140 76Q138 56 120 56", 120, 56, 180)]
      : [faceDown(46, 56, side_pile), faceDown(134, 56, side_pile)];
  return drawing([own(2, 18), sides, faceUp("7H", 76, 56), faceUp("QS", 104, 56), own(1, 94)], label);
}

/** The person's side of the table, and the screen on which the computer's card lands. */
export function soloDrawing(/** @type {Api.Rules} */ { rounds, stock, cards, side_pile, flips_from }) {
  const faceDownCount = (/** @type {number} */ dealt) =>
    rounds ? Math.max(dealt - stock, 0) : drawPile(dealt);
  const own = STOCK_TOPS.map((card, n) =>
    rounds
      ? faceUp(card, 50 + 19 * n, 96, 0.8)
      : faceUp(card, 60 + 15 * n, 96 + Math.abs(n - 2), 0.8, 7 * n - 14),
  );
  const sides = rounds || flips_from === "own-pile" ? [] : [55, 125];
  return drawing(
    svg`<rect class="monitor" x="46" y="1" width="122" height="36" rx="4" />
      <text class="label" x="22" y="21">Screen</text><text class="label" x="22" y="63">Table</text>
      <text class="label" x="22" y="98">You</text>
      ${faceUp("7H", 78, 19, 0.9)} ${faceUp("KD", 102, 19, 0.9, 5)} ${faceDown(153, 19, faceDownCount(cards[1]), "of-2", 0.9)}
      ${arrow("M137 19H119", 119, 19, 180)}
      ${sides.map((x) => faceDown(x, 60, side_pile, "", 0.9))} ${faceUp("7H", 78, 60, 0.9)} ${faceUp("QS", 102, 60, 0.9)}
      ${own}
      ${faceDown(153, 96, faceDownCount(cards[0]), "of-1", 0.9)}`,
    "The table has your cards and the centre row. On the screen, the computer’s king covers the table’s queen",
  );
}

/** @type {(card: string, top: string) => unknown} */
const playedOn = (card, top) => [
  faceUp(card, 46, 56, 2, -6),
  arrow("M78 56H101", 101, 56),
  faceUp(top, 134, 56, 2, 4),
];

/** @type {Record<string, unknown>} */
const RULE_PICTURES = {
  ace_wraps: playedOn("AH", "KS"),
  same_rank: playedOn("7D", "7C"),
  jokers: playedOn("joker", "9H"),
  runs: [
    ["6C", "7H", "8S"].map((card, n) => faceUp(card, 28 + 20 * n, 58 - 3 * (n % 2), 1.6, 10 * n - 10)),
    arrow("M95 56H113", 113, 56),
    faceUp("5D", 143, 56, 1.8, 4),
  ],
  win_with_foul: [
    faceUp("9S", 52, 52, 2, -12),
    faceUp("10H", 78, 60, 2, 6),
    svg`<path class="arrow" d="m120 58 10 10 22-26" />`,
  ],
  covered_foul: [
    faceUp("9S", 52, 52, 2, -12),
    faceUp("10H", 78, 60, 2, 6),
    svg`<path class="arrow" d="m122 42 28 28m0-28-28 28" />`,
  ],
  wait_for_flips: [faceUp("4D", 60, 56, 2), faceDown(122, 56, "", "", 2)],
  tops_stay: [faceDown(48, 60, "", "", 1.9), arrow("M102 56H78", 78, 56, 180), faceUp("JD", 134, 56, 2)],
  reshuffle: [
    placed(62, 56, -16, 1.9, blank("back")),
    placed(118, 56, 16, 1.9, blank("back")),
    placed(90, 52, 0, 1.9, blank("back")),
    arrow("M52 98Q90 110 128 98", 128, 98, -18),
  ],
  "bottom-card": [
    faceUp("3C", 92, 66, 1.9, 10),
    faceUp("JH", 72, 52, 1.9),
    arrow("M120 76Q156 44 106 30", 106, 30, 195),
  ],
  "turn-over": [
    faceUp("8D", 48, 62, 1.9),
    arrow("M66 24Q90 6 114 24", 114, 24, 38),
    faceDown(132, 62, "", "", 1.9),
  ],
};

/** @param {string} key */
export const ruleDrawing = (key) => drawing(RULE_PICTURES[key]);

export const cameraDrawing = () =>
  drawing(
    svg`<path class="beam" d="M44 26 70 94H168Z" />
      <rect class="prop" x="12" y="34" width="28" height="60" rx="3" />
      <rect class="face" x="20" y="22" width="32" height="6" rx="3" transform="rotate(-32 36 25)" />
      <path class="edge" d="M6 95H174" />
      ${[84, 107, 130, 153].map((x, n) => svg`<rect class=${n % 3 ? "face" : "back"} x=${x - 9} y="89" width="18" height="4" rx="1" />`)}`,
    "A phone leans on a tall box beside the table, and looks down at the whole row of cards",
  );
