// The players' last word on a call, the same in live play and in a replay.
import { choose, confirmed, dialog } from "../lib/dialogs.js";
import { fieldOf } from "../lib/input.js";
import { html, keyed, nothing } from "../vendor/lit.js";
import { callWords } from "./calls.js";
import { cardChip, DECK } from "./cards.js";
import { icon } from "./icons.js";

/**
 * @typedef {{ names: string[], session: string | null, obey: Obey }} Game
 * @typedef {{ key: string, label: string, act: () => Promise<unknown> }} Fix
 */

const FIX_KEYS = [..."cpnofax"];
const MOST_CARDS = 42; // offered as the loser's count
const SETTLING = 500; // ms after a fix in which another key is taken for a bounce

/** @type {(title: string, above?: unknown) => Promise<string | null>} */
const pickCard = (title, above = nothing) =>
  dialog(
    title,
    (close) => html`${above}
      <div class="picker">
        ${[...DECK, "joker"].map(
          (card) => html`<button @click=${() => close(card)}>${cardChip(card)}</button>`,
        )}
      </div>`,
  );

/** @type {(call: Api.CallReport, game: Game, before: boolean) => Promise<void>} */
async function addCard(call, { names, obey }, before) {
  let [pile, player] = [call.pile ?? "left", call.player ?? 0];
  /** @type {(label: string, options: string[], chosen: number, set: (index: number) => void) => unknown} */
  const select = (label, options, chosen, set) =>
    html`<label class="field">
      <span>${label}</span>
      <select @change=${(/** @type {Event} */ event) => set(Number(fieldOf(event).value))}>
        ${options.map((text, index) => html`<option value=${index} ?selected=${index === chosen}>${text}</option>`)}
      </select>
    </label>`;
  const card = await pickCard(
    before ? "Which card was missed before it?" : "Which card was missed?",
    html`<div class="row">
      ${select("Pile", ["Left", "Right"], Number(pile === "right"), (index) => {
        pile = index ? "right" : "left";
      })}
      ${select("Played by", ["Nobody: a flip", ...names], player, (index) => {
        player = index;
      })}
    </div>`,
  );
  const place = before ? call.id : null;
  if (card) await obey({ action: "add_card", card, pile, player: player || null, call: place });
}

/** @type {(call: Api.CallReport, game: Game) => Promise<void>} */
async function wrongPlayer(call, { names, obey }) {
  const options = names.map((name, index) => ({ label: name, value: index + 1 }));
  const player = call.player ? 3 - call.player : await choose("Who played it?", options);
  if (player) await obey({ action: "wrong_player", call: call.id, player });
}

/**
 * The few fixes that the server offers for a call.
 * @param {Api.CallReport} call
 * @param {Game} game
 * @param {boolean} isLast Whether a missed card would have come after it, not before.
 * @returns {Fix[]}
 */
export function fixesFor(call, game, isLast) {
  /** @type {(action: Api.Action) => () => Promise<unknown>} */
  const plainly = (action) => () => game.obey({ action, call: call.id });
  async function wrongCard() {
    const card = await pickCard("Which card was it?");
    if (card) await game.obey({ action: "wrong_card", call: call.id, card });
  }
  // A missed card usually shows up as a misfit after it.
  const before = Boolean(call.card) && (!isLast || call.fixes.includes("no_foul"));
  /** @type {Partial<Record<Api.Action, Fix>>} */
  const all = {
    no_foul: { key: "n", label: "No foul", act: plainly("no_foul") },
    wrong_card: { key: "c", label: "Wrong card", act: wrongCard },
    wrong_player: { key: "p", label: "Wrong player", act: () => wrongPlayer(call, game) },
    was_foul: { key: "o", label: "That was a foul", act: plainly("was_foul") },
    was_flip: { key: "f", label: "That was a flip", act: plainly("was_flip") },
    add_card: { key: "a", label: "Add a missed card", act: () => addCard(call, game, before) },
    remove: { key: "x", label: "Remove", act: plainly("remove") },
  };
  return call.fixes.flatMap((action) => all[action] ?? []);
}

/** @type {(game: Game) => Fix} */
export const undoFix = ({ obey }) => ({
  key: "u",
  label: "Undo the last fix",
  act: () => obey({ action: "undo" }),
});

/** @type {(fix: Fix, onTap: () => unknown) => unknown} */
const fixButton = ({ key, label }, onTap) =>
  html`<button aria-keyshortcuts=${key} @click=${onTap}>${label}<kbd aria-hidden="true">${key}</kbd></button>`;

/**
 * A call beside the picture that it was based on, if one was kept.
 * @type {(call: Api.CallReport, game: Game) => unknown}
 */
export function subject(call, { names, session }) {
  const address = `/api/sessions/${session}/pictures/${call.cause}?call=${call.id}`;
  const picture = html`<img
    class="evidence"
    src=${address}
    alt="The ${call.pile} pile when the call was made"
    @error=${(/** @type {Event} */ event) => fieldOf(event).setAttribute("hidden", "")}
  />`;
  return html`<div class="subject call ${call.call}">
    ${session && call.card ? keyed(address, picture) : nothing}
    ${call.card ? cardChip(call.card) : nothing} ${callWords(call, names)}
  </div>`;
}

/** @type {(call: Api.CallReport, game: Game, isLast: boolean) => Promise<void>} */
export async function offerFixes(call, game, isLast) {
  const [fixes, undo] = [fixesFor(call, game, isLast), undoFix(game)];
  /** @type {Fix | null} */
  const fix = await dialog(
    "Fix this call",
    (close) => html`${subject(call, game)}
      <div class="fixes">${fixes.map((each) => fixButton(each, () => close(each)))}</div>
      <button class="plain" aria-keyshortcuts=${undo.key} @click=${() => close(undo)}>${icon("back")}${undo.label}</button>`,
  );
  await fix?.act();
}

/** @type {(question: string, label: string, command: Command, game: Game) => Promise<void>} */
export async function obeyIfSure(question, label, command, game) {
  if (await confirmed(question, label)) await game.obey(command);
}

/** @type {(label: string, act: () => unknown) => unknown} */
const answer = (label, act) => html`<button class="primary" @click=${act}>${label}</button>`;

/** @type {(player: number, game: Game) => unknown} */
export const winStandsButtons = (player, { obey }) => [
  answer("It stands", () => obey({ action: "winner", player })),
  answer("No win", () => obey({ action: "void" })),
];

/** @type {(loser: number, game: Game) => unknown} */
export function cardsLeftButton(loser, { names, obey }) {
  const title = `How many cards has ${names[loser - 1]} left?`;
  const counts = Array.from({ length: MOST_CARDS }, (_, index) => index + 1);
  return answer(title, async () => {
    /** @type {number | null} */
    const count = await dialog(
      title,
      (close) => html`<div class="numbers">
        ${counts.map((each) => html`<button @click=${() => close(each)}>${each}</button>`)}
      </div>`,
    );
    if (count) await obey({ action: "cards_left", count });
  });
}

/**
 * The answers to the question on the banner.
 * @type {(state: Api.LiveState, game: Game) => unknown}
 */
export function answersTo({ banner, calls, players, winner }, game) {
  const player = calls.find((call) => call.id === banner.call)?.player;
  if (banner.question === "win_stands" && player) return winStandsButtons(player, game);
  if (banner.question === "cards_left" && winner) return cardsLeftButton(3 - winner, game);
  return players.map(({ name, seat }) =>
    answer(`${name} won`, () => game.obey({ action: "winner", player: seat })),
  );
}

/**
 * Ask how the game ended.
 * @param {string} title
 * @param {Game} game
 * @param {{ label: string, act: () => unknown }[]} [others]
 */
export async function askResult(title, { names, obey }, others = []) {
  /** @type {(() => unknown) | null} */
  const act = await dialog(
    title,
    (close) => html`<div class="fixes">
        ${names.map(
          (name, index) => html`<button
            class="primary"
            @click=${() => close(() => obey({ action: "winner", player: index + 1 }))}
          >
            ${icon("trophy")}<span><bdi>${name}</bdi> won</span>
          </button>`,
        )}
      </div>
      <button @click=${() => close(() => obey({ action: "abandon" }))}>Abandon, with no winner</button>
      ${others.map(({ label, act }) => html`<button @click=${() => close(act)}>${label}</button>`)}`,
  );
  await act?.();
}

/**
 * The keys that correct a call or decide a game. None ends a game without asking.
 * @param {() => Game} game
 * @param {(key: string) => Fix | undefined} fixOn The fix that a key stands for just now.
 * @returns {Record<string, () => unknown>}
 */
export function fixKeys(game, fixOn) {
  let readyAt = 0;
  /** @param {Fix | undefined} fix */
  function apply(fix) {
    if (!fix || performance.now() < readyAt) return;
    readyAt = fix.key === "x" ? performance.now() + SETTLING : 0;
    fix.act();
  }
  /** @param {number} player */
  const won = (player) => () => {
    const name = game().names[player - 1];
    obeyIfSure(`Did ${name} win this game?`, `Yes, ${name} won`, { action: "winner", player }, game());
  };
  return {
    ...Object.fromEntries(FIX_KEYS.map((key) => [key, () => apply(fixOn(key))])),
    u: () => undoFix(game()).act(),
    q: won(1),
    w: won(2),
    g: () => obeyIfSure("Abandon this game?", "Yes, abandon it", { action: "abandon" }, game()),
  };
}
