// Choosing the rules by their pictures. Each tap is saved at once, and only what it changes.
import { ask, changeSettings, following } from "../lib/api.js";
import { toast } from "../lib/dialogs.js";
import { html, nothing } from "../vendor/lit.js";
import { layoutDrawing, ruleDrawing } from "./drawings.js";
import { icon } from "./icons.js";

/** @type {(from: Api.Rules, to: Api.Rules) => unknown} */
function moveTo(from, to) {
  const before = new Map(Object.entries(from));
  const changes = Object.entries(to).filter(([key, value]) => String(value) !== String(before.get(key)));
  return changes.length && changeSettings({ rule_changes: Object.fromEntries(changes) });
}

/** @type {(choice: Api.RuleChoice, rules: Api.Rules) => Promise<void>} */
async function pick(choice, rules) {
  if ((await moveTo(rules, choice.rules)) && choice.undoes) toast(choice.undoes);
}

/** @type {(choice: Api.RuleChoice, rules: Api.Rules, picture: unknown) => unknown} */
const tile = (choice, rules, picture) =>
  html`<button class="tile" aria-pressed=${choice.chosen} @click=${() => pick(choice, rules)}>
    ${picture}
    <span class="tick">${icon("check")}</span>
    <b>${choice.title}</b>
    <small>${choice.sentence}</small>
  </button>`;

/** @type {(title: string, choices: Api.RuleChoice[], rules: Api.Rules) => unknown} */
const pills = (title, choices, rules) =>
  html`<div class="pills" role="group" aria-label=${title}>
    ${choices.map(
      (choice) =>
        html`<button aria-pressed=${choice.chosen} @click=${() => moveTo(rules, choice.rules)}>${choice.title}</button>`,
    )}
  </div>`;

/** @param {Api.RuleChoices} choices */
export const layoutTiles = ({ layouts, rules }) =>
  html`<div class="tiles" role="group" aria-label="The game">
    ${layouts.map((choice) => tile(choice, rules, layoutDrawing(choice.rules)))}
  </div>`;

/** @param {Api.RuleChoices} choices */
export const matchPills = ({ matches, rules }) => pills("The match", matches, rules);

/** @param {Api.RuleChoices} choices */
export function houseRules({ switches, restarts, patience, rules }) {
  /** @type {(title: string, choices: Api.RuleChoice[]) => unknown} */
  const tiles = (title, choices) =>
    html`<div class="tiles small" role="group" aria-label=${title}>
      ${choices.map((choice) => tile(choice, rules, ruleDrawing(choice.key)))}
    </div>`;
  return html`${tiles("House rules", switches)}
    ${restarts.length ? html`<h3>When the flips run out</h3>${tiles("When the flips run out", restarts)}` : nothing}
    <h3>Ask “Stuck?”</h3>
    ${pills("Ask if we are stuck", patience, rules)}`;
}

/** @type {(settings: Api.SettingsReply, names: string[]) => unknown} */
export function headStart({ rules: { cards }, fair_cards: fair }, names) {
  const total = cards[0] + cards[1];
  /** @param {number} first */
  const share = (first) => () => changeSettings({ rule_changes: { cards: [first, total - first] } });
  const even = Math.floor(total / 2);
  return html`<div class="head-start">
      ${names.map(
        (name, seat) => html`<p>
          <bdi class="of-${seat + 1}">${name}</bdi>
          <b>${cards[seat]} <small>cards</small></b>
          <button
            data-repeats
            aria-label="One card fewer for ${name}"
            ?disabled=${cards[seat] <= 1}
            @click=${share(cards[0] + (seat ? 1 : -1))}
          >
            One fewer
          </button>
        </p>`,
      )}
    </div>
    ${fair ? html`<p class="quiet">${fair.text}</p>` : nothing}
    <div class="row">
      ${fair && fair.cards[0] !== cards[0] ? html`<button @click=${share(fair.cards[0])}>Make it fair</button>` : nothing}
      ${cards[0] !== even ? html`<button @click=${share(even)}>Deal evenly</button>` : nothing}
    </div>`;
}

/**
 * The settings and the choices, asked for again whenever anybody changes them.
 * @param {Visit} visit
 */
export async function followSetup({ redraw }) {
  const load = () => Promise.all([ask("GET /settings"), ask("GET /rules/choices")]);
  const first = await load();
  const follow = following(redraw, first);
  /** @param {Api.LiveState} state */
  return ({ rules, next_rules, players, source, voice }) => {
    const key = [rules, next_rules, players.map(({ name }) => name), source?.name, voice];
    const [settings, choices] = follow(key, load) ?? first;
    return { settings, choices };
  };
}
