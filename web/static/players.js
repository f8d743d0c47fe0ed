// The ladder, and one player's record.
import { get, send } from "./api.js";
import { trendChart } from "./charts.js";
import { button, field, h, panel, table } from "./dom.js";
import { playerLink } from "./history.js";
import { seconds } from "./scoreboard.js";

export async function ladderPage() {
  const { items } = await get("/players");
  const rows = items.map((player, index) => [
    player.rating == null ? null : index + 1, playerLink(player.name, player.id), player.rating, player.games, player.won, player.lost,
  ]);
  const content = items.length ? table(["Place", "Player", "Rating", "Games", "Won", "Lost"], rows)
    : h("p", { class: "quiet" }, "No players yet. Give two names on the set-up page.");
  return {
    element: h("div", { class: "sheet" }, h("h1", {}, "Players"),
      panel("The ladder", content, h("p", { class: "quiet" }, "Ratings come from decided games between two named players. They start at 1000 and rise as they become surer."))),
  };
}

function management(player, others) {
  const path = `/players/${player.id}`;
  const then = (hash) => (answer) => answer && (location.hash === hash ? dispatchEvent(new Event("hashchange")) : (location.hash = hash));
  const name = h("input", { value: player.name, maxlength: 40 });
  const into = h("select", {}, others.map((other) => h("option", { value: other.id }, other.name)));
  return panel("This player",
    h("div", { class: "row" }, field("Name", name), button("Rename", () => send(path, { name: name.value }).then(then(location.hash)))),
    others.length > 0 && h("div", { class: "row" }, field("The same person as", into), button("Merge", () =>
      confirm(`Count all of ${player.name}'s games as ${into.selectedOptions[0].text}'s? This cannot be undone.`)
      && send(path, { merge_into: Number(into.value) }).then(then(`#/player/${into.value}`)))),
    button("Delete this player", () =>
      confirm(`Delete ${player.name}? Their games stay, under an unknown player.`) && send(path, null, "DELETE").then(then("#/players"))));
}

export async function playerPage(_, id) {
  const [player, { items }] = await Promise.all([get(`/players/${id}`), get("/players")]);
  const figures = [
    ["Won–lost", `${player.won}–${player.lost}`], ["Rating", items.find((each) => each.id === player.id)?.rating],
    ["Cards a minute", player.cards_a_minute], ["Median reaction", seconds(player.median_reaction)],
    ["Best reaction", seconds(player.best_reaction)], ["Longest run", player.longest_run], ["Fouls", player.fouls],
  ];
  const trends = Object.entries({ cards_a_minute: "Cards a minute", median_reaction: "Median reaction, in seconds", longest_run: "Longest run", fouls: "Fouls" })
    .map(([key, name]) => trendChart(name, player.trend, key)).filter(Boolean);
  const element = h("div", { class: "sheet" }, h("h1", {}, h("bdi", {}, player.name)),
    h("dl", { class: "tiles" }, figures.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value ?? "–")))),
    h("div", { class: "columns" },
      panel("Trends", trends.length ? trends : h("p", { class: "quiet" }, "Trends appear after two games.")),
      h("div", { class: "stack" },
        panel("Head to head", table(["Against", "Won", "Lost"], player.head_to_head.map((other) => [playerLink(other.name, other.id), other.won, other.lost])),
          h("a", { href: `#/history?${new URLSearchParams({ q: player.name })}` }, "All their games")),
        management(player, items.filter((each) => each.id !== player.id)))));
  return { element };
}
