// The rules in force, and the form that puts house rules together.
import { get, request } from "./api.js";
import { field, fill, h, panel } from "./dom.js";
import { layoutDrawing } from "./drawings.js";

const SWITCHES = {
  ace_wraps: "The ace joins king and two", same_rank: "The same rank may be played", jokers: "Two wild jokers",
  tops_stay: "Top cards stay at a reshuffle", win_with_foul: "A win with a standing foul counts",
};
const MATCHES = { single: "Single games", "best-of": "Best of…", points: "Points for the loser's cards" };

export function rulesPage() {
  const element = h("div", { class: "sheet" });
  let shown;
  async function update({ rules }) {
    if (shown === JSON.stringify(rules)) return;
    shown = JSON.stringify(rules);
    const { explanation } = await get("/rules");
    fill(element, h("h1", {}, `The rules in force: ${rules.name}`),
      h("div", { class: "columns" },
        panel("The layout", layoutDrawing(rules)),
        panel("Agree before you deal", h("ul", { class: "lines" }, explanation.map((line) => h("li", {}, line))),
          h("a", { class: "button", href: "#/setup" }, "Change the rules"))));
  }
  return { element, update };
}

/** `value()` gives the rules as they stand in the form. */
export function rulesForm(current, presets, onChange) {
  let rules = { ...current };
  const problem = h("p", { class: "problem", role: "status" });
  const details = h("div", { class: "grid" });
  const known = presets.some((preset) => preset.settings.name === rules.name);
  const preset = h("select", {
    onchange: () => {
      const chosen = presets.find(({ settings }) => settings.name === preset.value)?.settings ?? current;
      change({ ...chosen, match: rules.match, match_target: rules.match_target });
      drawDetails();
    },
  }, !known && h("option", {}, rules.name), presets.map(({ about, settings }) =>
    h("option", { value: settings.name, selected: settings.name === rules.name }, `${settings.name}: ${about}`)));

  async function change(changes) {
    rules = { ...rules, ...changes };
    onChange(rules);
    problem.textContent = await request("POST", "/rules/explanation", rules).then((answer) => answer.problem ?? "", (error) => error.message);
  }

  const own = (changes) => change({ ...changes, name: "house rules" });
  const number = (label, value, set) =>
    field(label, h("input", { type: "number", min: 0, step: "any", value, onchange: (event) => set(Number(event.target.value)) }));
  const drawDetails = () => fill(details,
    Object.entries(SWITCHES).filter(([key]) => !(rules.rounds && key === "tops_stay")).map(([key, label]) => h("label", { class: "check" },
      h("input", { type: "checkbox", checked: rules[key], onchange: (event) => own({ [key]: event.target.checked }) }), label)),
    [0, 1].map((seat) => number(`Cards for player ${seat + 1}`, rules.cards[seat], (count) => own({ cards: rules.cards.with(seat, count) }))),
    !rules.rounds && number("Side piles", rules.side_pile, (count) => own({ side_pile: count })),
    number("Seconds before “Stuck?”", rules.stall_seconds, (delay) => own({ stall_seconds: delay })));
  drawDetails();

  const target = number("Games or points", rules.match_target, (count) => change({ match_target: count }));
  target.hidden = rules.match === "single";
  const match = h("select", { onchange: () => (change({ match: match.value }), (target.hidden = match.value === "single")) },
    Object.entries(MATCHES).map(([value, text]) => h("option", { value, selected: value === rules.match }, text)));
  const element = h("div", {}, field("Game", preset),
    h("div", { class: "grid" }, field("Match", match), target),
    h("details", {}, h("summary", {}, "House rules"), details), problem);
  return { element, value: () => rules };
}
