// Line charts. Each series has its own dash as well as its own colour.
import { clock, h, svg } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, BOTTOM, TOP] = [480, 170, 34, 22, 10];

/** `series` holds a name and points, as [x, y], for each line. */
function lineChart(description, series, { low = 0, steps = false, ends }) {
  const points = series.flatMap((line) => line.points);
  const [first, last] = [Math.min, Math.max].map((pick) => pick(...points.map(([x]) => x)));
  const high = Math.max(low + 1, ...points.map(([, y]) => y));
  const across = (x) => LEFT + ((WIDTH - LEFT - 8) * (x - first)) / (last - first || 1);
  const up = (y) => TOP + ((HEIGHT - BOTTOM - TOP) * (high - y)) / (high - low);
  const path = (line) => line.points.map(([x, y], index) =>
    (index && steps ? `H${across(x)}V${up(y)}` : `${index ? "L" : "M"}${across(x)} ${up(y)}`)).join("");
  return h("figure", { class: "chart" },
    svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": description },
      [low, (low + high) / 2, high].map((y) => [
        svg("path", { class: "rule", d: `M${LEFT} ${up(y)}H${WIDTH}` }),
        svg("text", { x: LEFT - 5, y: up(y) + 4, "text-anchor": "end" }, String(Math.round(y * 10) / 10)),
      ]),
      svg("text", { x: LEFT, y: HEIGHT - 4 }, ends[0]), svg("text", { x: WIDTH, y: HEIGHT - 4, "text-anchor": "end" }, ends[1]),
      series.map((line, index) => svg("path", { class: `series-${index + 1}`, d: `${path(line)}h0` }))),
    h("figcaption", {}, series.map((line, index) => h("span", { class: `key series-${index + 1}` }, line.name))));
}

/** Cards left over time; or with `holdings`, Spit's share of the deck round by round. */
export function raceChart(game, key = "left") {
  const moments = game.moments.filter((moment) => moment[key]);
  if (!moments.length) return h("p", { class: "quiet" }, "The counts are unknown, so there is no race to draw.");
  const series = game.players.map((name, seat) => ({ name, points: moments.map((moment) => [moment.time, moment[key][seat]]) }));
  return lineChart("Each player's cards over the game", series, { steps: true, ends: ["0:00", clock(game.end - game.start)] });
}

export function trendChart(name, trend, key) {
  const points = trend.map((game, index) => [index, game[key]]).filter(([, value]) => value != null);
  return points.length > 1 && lineChart(`${name}, game by game`, [{ name, points }], { ends: ["earlier", "latest"] });
}
