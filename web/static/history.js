// Past games and matches, searchable and paged.
import { get } from "./api.js";
import { clock, h, table, when } from "./dom.js";
import { matchScore } from "./scoreboard.js";
import { uploadPanel } from "./uploads.js";

export const playerLink = (name, id) => (id ? h("a", { href: `#/player/${id}` }, h("bdi", {}, name)) : h("bdi", {}, name));

const result = (game) => (game.winner ? `${game.winner} won` : { abandon: "Abandoned", no_win: "No win" }[game.result] ?? "Undecided");

const gameRow = (game) => [
  h("a", { href: `#/game/${game.id}` }, `${game.starred ? "★ " : ""}${when(game.started)}`),
  [playerLink(game.players[0], game.player_ids[0]), " v ", playerLink(game.players[1], game.player_ids[1])],
  result(game), clock(game.seconds) + (game.rounds > 1 ? `, ${game.rounds} rounds` : ""), game.rules + { demo: " (simulated)", video: " (video)", live: "" }[game.kind],
];

const matchRow = (match) => [
  when(match.started), matchScore(match), match.winner ? `${match.winner} won` : "Undecided",
  match.games.map((id, index) => [h("a", { href: `#/game/${id}`, "aria-label": `Game ${index + 1}` }, String(index + 1)), " "]),
];

export async function historyPage(signal, _, query) {
  const [of, search] = [query.get("of") === "matches" ? "matches" : "games", query.get("q") ?? ""];
  const { items, page, more } = await get(`/${of}?${query}`);
  const address = (changes) => `#/history?${new URLSearchParams({ of, q: search, ...changes })}`;
  const input = h("input", { type: "search", value: search, placeholder: "A name, a date or rules", "aria-label": "Search" });
  const tab = (name, text) => h("a", { class: "button", href: address({ of: name }), "aria-current": name === of && "true" }, text);
  const rows = of === "games"
    ? table(["When", "Players", "Result", "Length", "Rules"], items.map(gameRow))
    : table(["When", "Score", "Result", "Games"], items.map(matchRow));
  const element = h("div", { class: "sheet" }, h("h1", {}, "History"), uploadPanel(signal),
    h("section", { class: "panel results", "aria-label": of },
      h("form", { class: "row", role: "search", onsubmit: (event) => (event.preventDefault(), (location.hash = address({ q: input.value }))) },
        tab("games", "Games"), tab("matches", "Matches"), input, h("button", {}, "Search"),
        h("a", { class: "button", href: `/api/results.csv?${new URLSearchParams({ q: search })}`, download: true }, "Export CSV")),
      items.length ? rows : h("p", { class: "quiet" }, search ? "Nothing matches that search." : "No games yet. Every game you play is kept here."),
      (page > 1 || more) && h("nav", { class: "row", "aria-label": "Pages of results" },
        page > 1 && h("a", { class: "button", href: address({ page: page - 1 }) }, "Newer"), `Page ${page}`,
        more && h("a", { class: "button", href: address({ page: page + 1 }) }, "Older"))));
  return { element };
}
