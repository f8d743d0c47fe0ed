// The drawings of how to place the camera and lay the cards.
import { svg } from "./dom.js";

const label = (x, y, text) => svg("text", { x, y }, text);
const card = (x, y, kind) => svg("rect", { x: x - 15, y: y - 21, width: 30, height: 42, rx: 3, class: kind });

export function cameraDrawing() {
  return svg("svg", { class: "drawing", viewBox: "0 0 320 190", role: "img", "aria-label": "A phone leans on a tall box beside the table and looks down at the row of cards" },
    svg("path", { d: "M68 40 118 150H292Z", class: "beam" }),
    svg("rect", { x: 20, y: 52, width: 46, height: 98, rx: 3, class: "prop" }),
    svg("rect", { x: 36, y: 36, width: 50, height: 8, rx: 3, class: "back", transform: "rotate(-32 61 40)" }),
    svg("path", { d: "M8 151H312", class: "line" }),
    [145, 185, 225, 265].map((x, index) => svg("rect", { x: x - 14, y: 144, width: 28, height: 6, class: index % 3 ? "face" : "back" })),
    label(205, 36, "30 to 60 cm up, looking down;"), label(205, 52, "a tilt of up to 50° is fine"),
    label(56, 170, "A box or books"), label(205, 170, "The whole row in the picture"));
}

export function layoutDrawing(rules) {
  const side = rules.rounds ? "to flip" : `${rules.side_pile} cards`;
  const own = (y, seat) => rules.rounds
    ? [[84, 122, 160, 198, 236].map((x) => card(x, y, "face")), label(34, y + 4, `Player ${seat}`), label(286, y + 4, "stock")]
    : [card(seat === 1 ? 100 : 220, y, "back"), label(seat === 1 ? 180 : 140, y + 4, `Player ${seat}: ${rules.cards[seat - 1]} cards`)];
  return svg("svg", { class: "drawing", viewBox: "0 0 320 190", role: "img", "aria-label": "Two face-up centre piles between two face-down piles, with a player on each side of the row" },
    own(26, 2), card(80, 95, "back"), card(133, 95, "face"), card(187, 95, "face"), card(240, 95, "back"), own(164, 1),
    label(34, 99, side), label(286, 99, side), label(160, 130, "centre piles, a finger apart"));
}
