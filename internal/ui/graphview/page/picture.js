/* exported drawPicture, drawSides, demandChips, route, unitLink */
/* global isDisputed, isFlagged, callsOf, distinct, unitOf, titleOf, el, counted, listed, breakable, place, link, paged, drawCall */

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

/** @param {Owner} owner */
function unitLink(owner) {
  const unit = unitOf(owner);
  return unit && link(unit, "", titleOf(unit));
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
    box.prepend(el("strong", "", `${camp.length} owners`), el("div", "", listed(distinct(camp.map((one) => one.role || one.name || one.type)), 3)));
  } else {
    box.prepend(el("strong", "", (owner.role && unitLink(owner)) || name), owner.role && el("div", "", name));
    box.append(place(owner.position), paged(callsOf(owner.claims), drawCall, 2));
  }
  return box;
}

/**
 * Cards are equally high, so the curves need no measuring: the drawing has one unit for each, and is stretched.
 * @param {HTMLElement[]} cards
 * @param {string} side
 */
function wing(cards, side) {
  const namespace = "http://www.w3.org/2000/svg";
  const curves = document.createElementNS(namespace, "svg");
  curves.setAttribute("viewBox", `0 0 2 ${cards.length}`);
  curves.setAttribute("preserveAspectRatio", "none");
  cards.forEach((box, i) => {
    const [from, to] = [i + 0.5, cards.length / 2];
    const curve = document.createElementNS(namespace, "path");
    curve.setAttribute("d", `M0 ${from} C1 ${from} 1 ${to} 2 ${to}`);
    curve.setAttribute("class", box.className.replace("card", ""));
    curves.prepend(curve);
  });
  return el("div", `wing ${side}`, el("div", "cards", ...cards.map((box) => el("div", "slot", box))), el("div", "curves", curves));
}

/**
 * @param {Resource} resource
 * @param {HTMLElement[]} cards
 * @param {boolean} isContested
 */
function around(resource, cards, isContested) {
  const left = cards.filter((_, i) => i % 2 === 0);
  const right = cards.filter((_, i) => i % 2 === 1);
  const hub = el("div", isContested ? "hub disputed" : "hub", el("small", "", resource.kind), el("code", "", ...breakable(resource.key)));
  return el("div", "picture", wing(left, "left"), hub, right.length > 0 && wing(right, "right"));
}

/**
 * @param {Resource} resource
 * @param {Owner[]} owners the most important first
 * @param {Finding[]} conflicts
 */
function drawPicture(resource, owners, conflicts) {
  const shown = campsOf(owners, conflicts).slice(0, maxPictured);
  const hidden = owners.length - shown.flat().length;
  return el(
    "figure",
    "camps",
    around(resource, shown.map((camp) => card(camp, conflicts)), conflicts.length > 0),
    hidden > 0 && el("figcaption", "quiet", `and ${counted(hidden, "more owner")}, listed below`),
  );
}

/**
 * Draws the parties to one conflict face to face. They may be one block in two calls, or name different resources.
 * @param {Resource} resource
 * @param {Finding} conflict
 */
function drawSides(resource, conflict) {
  const wheres = distinct(conflict.sides.map(({ owner }) => owner.claims[0]?.where));
  const cards = conflict.sides.map(({ resource: named, owner }) => {
    const box = card([owner], [conflict]);
    box.classList.add("disputed");
    if (named !== resource.name) box.querySelector(".chips")?.before(el("div", "route", "on ", ...breakable(named)));
    if (wheres.length > 1) box.append(el("div", "quiet where", owner.claims[0]?.where));
    return box;
  });
  return el("figure", "sides", around(resource, cards, true), wheres.length === 1 && el("figcaption", "quiet where", `They meet ${wheres[0]}`));
}
