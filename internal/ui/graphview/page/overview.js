/* exported drawOverview, drawDeadLink */
/* global data, conflictsOf, nouns, topics, decoded, overviewAnchor, el, paged, row, drawResults, drawCaveat */

function drawOverview() {
  const shared = data.resources.filter(({ owners }) => owners.length > 1).sort((a, b) => b.owners.length - a.owners.length);
  /** @type {(n: number, label: string) => HTMLElement} */
  const tile = (n, label) => el("div", "tile", el("strong", "", n.toLocaleString("en")), label);
  const topicTiles = Object.entries(nouns).map(([noun, plural]) => {
    const n = topics.filter((topic) => topic.noun === noun).length;
    return n > 0 && tile(n, n === 1 ? noun : plural.toLowerCase());
  });
  return [
    el("h1", "plain", "Who manages what"),
    drawCaveat(),
    el("p", "quiet", "Search for a path, a package, a task, a role, a module, a group or a host, or pick one from the list."),
    el(
      "div",
      "tiles",
      tile(data.resources.length, data.resources.length === 1 ? "resource" : "resources"),
      tile(shared.length, "with several owners"),
      tile(data.resources.filter((resource) => conflictsOf(resource).length > 0).length, "in conflict"),
      ...topicTiles,
    ),
    shared.length > 0 ? el("h2", "", "Most owners") : "",
    shared.length > 0 ? el("div", "owners", paged(shared, row, 15)) : "",
  ];
}

/** @param {string} hash */
function drawDeadLink(hash) {
  const name = decoded(hash).replace(/^#(\w+=)?/, "");
  const alike = drawResults(name.replace(/&\d+$/, "").split(/[/:]/).findLast(Boolean) ?? "");
  const home = el("a", "", "Go to the overview");
  home.href = overviewAnchor;
  return [
    el("h1", "plain", "This link leads nowhere"),
    drawCaveat(),
    el("p", "dead", "Nothing on this page goes by ", el("code", "", name), ". It may have been renamed or removed since the link was made."),
    el("p", "", home, alike.length > 0 && ", or to one of these:"),
    ...alike,
  ];
}
