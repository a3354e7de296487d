/* exported drawPicture, demandChips, route */
/* global isDisputed, isFlagged, el, counted, place */

const maxPictured = 8;
const maxChips = 4;

/**
 * Returns each demand once, with the disputed ones first.
 * @param {Claim[]} claims
 * @param {Finding[]} conflicts
 */
function demandChips(claims, conflicts, limit = Infinity) {
  /** @type {Map<string, boolean>} */
  const disputed = new Map();
  for (const demand of claims.flatMap((claim) => claim.demands)) {
    disputed.set(demand.says, disputed.get(demand.says) || isFlagged(conflicts, demand));
  }
  const chips = [...disputed]
    .sort(([, a], [, b]) => Number(b) - Number(a))
    .slice(0, limit)
    .map(([says, isIn]) => el("span", isIn ? "chip disputed" : "chip", says));
  return el("div", "chips", ...chips, disputed.size > limit && el("span", "quiet", `+${disputed.size - limit}`));
}

/** @param {Owner} owner */
function route({ reach, through }) {
  return reach !== "direct" && el("div", "route", `${reach === "purge" ? "by a purge of" : "recursively from"} ${through}`);
}

/**
 * @param {Owner} owner
 * @param {Finding[]} conflicts
 */
function look(owner, conflicts) {
  return `${isDisputed(conflicts, owner) ? "disputed" : ""} ${owner.reach === "direct" ? "" : "indirect"}`;
}

/** @typedef {[Owner, ...Owner[]]} Camp owners that demand the same, and share a card */

/**
 * Where there are too many owners to draw, the ones that differ from the crowd are what is worth seeing.
 * @param {Owner[]} owners
 * @param {Finding[]} conflicts
 */
function campsOf(owners, conflicts) {
  /** @type {Map<string, Camp>} */
  const camps = new Map();
  owners.forEach((owner, i) => {
    const demands = new Set(owner.claims.flatMap((claim) => claim.demands.map(({ says }) => says)));
    const key = JSON.stringify(owners.length <= maxPictured ? i : [look(owner, conflicts), owner.through, [...demands].sort()]);
    if (!camps.get(key)?.push(owner)) camps.set(key, [owner]);
  });
  return [...camps.values()];
}

/**
 * @param {Camp} camp
 * @param {Finding[]} conflicts
 */
function card(camp, conflicts) {
  const [owner] = camp;
  const name = owner.name || owner.type;
  const box = el("div", `card ${look(owner, conflicts)}`, route(owner), demandChips(owner.claims, conflicts, maxChips));
  if (camp.length > 1) {
    const names = [...new Set(camp.map((one) => one.role || one.name || one.type))];
    const some = names.slice(0, 3).join(", ") + (names.length > 3 ? ` and ${names.length - 3} more` : "");
    box.prepend(el("strong", "", `${camp.length} owners`), el("div", "", some));
  } else {
    box.prepend(el("strong", "", owner.role ? `role ${owner.role}` : name), owner.role && el("div", "", name));
    box.append(place(owner.position));
  }
  return el("div", "slot", box);
}

/**
 * Cards are equally high, so the curves need no measuring: the drawing has one unit for each, and is stretched.
 * @param {Camp[]} camps
 * @param {Finding[]} conflicts
 * @param {string} side
 */
function wing(camps, conflicts, side) {
  const namespace = "http://www.w3.org/2000/svg";
  const curves = document.createElementNS(namespace, "svg");
  curves.setAttribute("viewBox", `0 0 2 ${camps.length}`);
  curves.setAttribute("preserveAspectRatio", "none");
  camps.forEach(([owner], i) => {
    const [from, to] = [i + 0.5, camps.length / 2];
    const curve = document.createElementNS(namespace, "path");
    curve.setAttribute("d", `M0 ${from} C1 ${from} 1 ${to} 2 ${to}`);
    curve.setAttribute("class", look(owner, conflicts));
    curves.prepend(curve);
  });
  return el("div", `wing ${side}`, el("div", "cards", ...camps.map((camp) => card(camp, conflicts))), el("div", "curves", curves));
}

/**
 * @param {Resource} resource
 * @param {Owner[]} owners the most important first
 * @param {Finding[]} conflicts
 */
function drawPicture(resource, owners, conflicts) {
  const shown = campsOf(owners, conflicts).slice(0, maxPictured);
  const left = shown.filter((_, i) => i % 2 === 0);
  const right = shown.filter((_, i) => i % 2 === 1);
  // A long path breaks at its slashes.
  const key = resource.key.split(/(?<=\/)/).flatMap((part) => [part, el("wbr", "")]);
  const hub = el("div", conflicts.length > 0 ? "hub disputed" : "hub", el("small", "", resource.kind), el("code", "", ...key));
  const hidden = owners.length - shown.flat().length;
  return el(
    "figure",
    "",
    el("div", "picture", wing(left, conflicts, "left"), hub, right.length > 0 && wing(right, conflicts, "right")),
    hidden > 0 && el("figcaption", "quiet", `and ${counted(hidden, "more owner")}, listed below`),
  );
}
