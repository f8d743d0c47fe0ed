// The result screen.
import { ask, following } from "../lib/api.js";
import { html, keyed, nothing } from "../vendor/lit.js";
import { raceChart } from "./charts.js";
import { cardsLeftButton, winStandsButtons } from "./fixes.js";
import { icon } from "./icons.js";
import { fitted } from "./table.js";

const CONFETTI = 36;

/** Scattered by fixed strides, so that a redraw leaves each piece where it is. */
const confetti = () =>
  html`<div class="confetti" aria-hidden="true">
    ${Array.from({ length: CONFETTI }, (_, piece) => {
      const style = `left: ${(piece * 37) % 100}%; --wait: ${((piece * 53) % 17) / 14}s; --turn: ${((piece * 131) % 900) - 450}deg`;
      return html`<i .style=${style}></i>`;
    })}
  </div>`;

/** @type {(ending: Api.Ending, obey?: Obey) => unknown} */
function question({ players: names, disputed_seat: out, uncounted_seat: loser }, obey) {
  if (loser && !obey) return html`<p>How many cards has <bdi>${names[loser - 1]}</bdi> left?</p>`;
  if (!obey || !(loser || out)) return nothing;
  const game = { names, session: null, obey };
  return html`<div class="answers">${loser ? cardsLeftButton(loser, game) : winStandsButtons(Number(out), game)}</div>`;
}

/**
 * @param {Api.Ending} ending
 * @param {unknown} [footer]
 * @param {Obey} [obey] Without it, a question is shown but cannot be answered here.
 */
export const endingView = (ending, footer = nothing, obey = undefined) =>
  html`<section class="felt ending" aria-label="The result">
    ${ending.winner_seat ? keyed(`${ending.game} ${ending.winner_seat}`, confetti()) : nothing}
    <div class="cloth">
      <header>
        <h1 class="of-${ending.winner_seat}" .style=${fitted(ending.title)}>
          ${ending.winner_seat ? icon("trophy") : nothing}<span>${ending.title}</span>
        </h1>
        <p class="margin">${ending.margin} ${ending.match ? html`<b>${ending.match}</b>` : nothing}</p>
        ${question(ending, obey)}
        <ul class="bests">
          ${ending.bests.map(({ text }) => html`<li>${icon("star")}<span><b>Personal best!</b> ${text}</span></li>`)}
        </ul>
      </header>
      <div class="race">
        <h2>The race</h2>
        ${raceChart(ending.players, ending.moments)}
      </div>
      <dl class="facts">
        ${ending.facts.map(
          ({ title, value, text, seat }) => html`<div>
            <dt>${title}</dt>
            <dd><b>${value}</b> <bdi class="of-${seat}">${text}</bdi></dd>
          </div>`,
        )}
      </dl>
      <footer>${footer}</footer>
    </div>
  </section>`;

/**
 * Gives a function that has the ending of the game on the table, once there is one.
 * @param {() => void} redraw
 */
export function liveEnding(redraw) {
  /** @type {(key: unknown, load: () => Promise<Api.Ending>) => Api.Ending | null} */
  const follow = following(redraw);
  /** @param {Api.LiveState} state */
  return ({ phase, winner, game_id: id, calls, players, match }) => {
    if (phase !== "over" || !winner || !id) return null;
    const key = [
      id,
      calls.map((call) => call.withdrawn),
      players.map((each) => [each.name, each.cards_left, each.fewest_left]),
      match,
    ];
    const ending = follow(key, () => ask("GET /games/{}/ending", { id }));
    return ending?.game === id && ending.winner_seat === winner ? ending : null;
  };
}
