// Choosing a computer opponent: the levels with their records, the ghosts, and how to deal.
import { ask, change } from "../lib/api.js";
import { clock } from "../lib/format.js";
import { fieldOf } from "../lib/input.js";
import { isLive } from "../lib/state.js";
import { soloDrawing } from "../parts/drawings.js";
import { icon } from "../parts/icons.js";
import { openSource, ownCamera } from "../parts/sources.js";
import { html, nothing } from "../vendor/lit.js";

/** @param {Api.ComputerRecord} record */
function recordLine({ best_level: level, best_time: time }) {
  const bests = [level && `Best level beaten: ${level}`, time && `Quickest win: ${clock(time, true)}`];
  return bests.filter(Boolean).join(" · ") || "Your best level and quickest win will be kept here.";
}

/** @param {Api.Standing | undefined} standing */
const standingLine = (standing) =>
  standing ? `Won ${standing.won}, lost ${standing.lost}` : "Not played yet";

const speedDeal = html`<li><b>Deal your own cards and the centre row</b>, as usual. Put the rest aside.</li>`;

/** @param {Api.Rules} rules */
const spitDeal = ({ cards, stock }) =>
  html`<li>
    <b>Count out ${cards[0]} cards for yourself</b>, and lay ${Math.min(stock, cards[0])} of them in five stock
    piles. Turn one of yours up on the left, and a spare one on the right.
  </li>`;

const howTo = (/** @type {Api.Rules} */ rules) =>
  html`<section class="felt solo" aria-label="How to deal">
    ${soloDrawing(rules)}
    <ol>
      ${rules.rounds ? spitDeal(rules) : speedDeal}
      <li><b>Play on what the screen shows.</b> The computer’s cards land there, not on the table.</li>
      <li><b>Both stuck?</b> Flip onto the left pile. The computer flips onto the right.</li>
      ${rules.rounds ? html`<li><b>When the stock piles are gone</b>, slap the smaller pile.</li>` : nothing}
    </ol>
  </section>`;

/** @type {(visit: Visit) => Promise<Page>} */
export async function computerPage(visit) {
  const settings = await ask("GET /settings");
  let opponents = await ask("GET /computer");
  let name = opponents.name ?? "";
  const next = Math.min((opponents.record.best_level ?? 1) + 1, opponents.levels.length - 1);
  const present = visit.state().computer?.against;
  /** @type {{ against: string, ghost?: number }} */
  let chosen = { against: present && present !== "ghost" ? present : String(next) };

  /** @param {typeof chosen} opponent */
  const choose = (opponent) => () => {
    chosen = opponent;
    visit.redraw();
  };

  /** @param {Event} event */
  async function showRecord(event) {
    name = fieldOf(event).value;
    opponents = await ask("GET /computer", { query: { name } }).catch(() => opponents);
    visit.redraw();
  }

  /** @param {Event} event */
  async function setTheTable(event) {
    event.preventDefault();
    const state = await change("POST /computer", { body: { ...chosen, name } });
    if (!state) return;
    const needsCamera = !isLive(state) && settings.local && settings.cameras.length;
    if (needsCamera) await openSource(state, settings, ownCamera(settings));
    else location.hash = "#/setup";
  }

  /** @param {Api.Level} level */
  function levelButton({ against, title }) {
    const standing = opponents.record.standings.find((each) => each.against === against);
    const pick = choose({ against });
    return html`<button type="button" class="level" aria-pressed=${chosen.against === against} @click=${pick}>
      <span class="disc">${against === "even" ? "=" : against}</span>
      <span><b>${title}</b><small>${against === "even" && !standing ? "Follows your results" : standingLine(standing)}</small></span>
      ${standing?.won ? icon("trophy") : nothing}
    </button>`;
  }

  /** @param {Api.Ghost} ghost */
  const ghostButton = ({ id, name }) =>
    html`<button type="button" aria-pressed=${chosen.ghost === id} @click=${choose({ against: "ghost", ghost: id })}>
      <bdi>${name}</bdi>
    </button>`;

  /** @param {Api.LiveState} state */
  const draw = (state) =>
    html`<div class="sheet challenge">
      <h1>Play the computer</h1>
      <form class="stack" @submit=${setTheTable}>
        <label class="field">
          <span>Your name</span>
          <input maxlength="40" autocomplete="off" dir="auto" .value=${name} @input=${showRecord} />
        </label>
        <p class="quiet record">${recordLine(opponents.record)}</p>
        <div class="levels" role="group" aria-label="The level">${opponents.levels.map(levelButton)}</div>
        ${
          opponents.ghosts.length
            ? html`<h2>Or a player’s ghost, at their own pace</h2>
                <div class="pills" role="group" aria-label="A ghost">${opponents.ghosts.map(ghostButton)}</div>`
            : nothing
        }
        <button class="primary large">${icon("play")}Set the table</button>
      </form>
      ${howTo(state.next_rules ?? state.rules)}
    </div>`;
  return { draw };
}
