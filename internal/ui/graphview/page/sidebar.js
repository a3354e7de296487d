/* exported drawSidebar, drawResults, reveal, row */
/* global data, ranked, conflictsOf, findingsOf, anchors, search, el, byId, counted, link, paged, folded */

/**
 * @typedef {object} Branch
 * @property {string} label
 * @property {Map<string, Branch>} children
 * @property {Resource[]} own the resources with exactly this name
 * @property {number} size
 * @property {boolean} hasConflict
 * @property {() => void} [open] set once it is drawn
 */

/**
 * @param {string} label
 * @returns {Branch}
 */
function newBranch(label) {
  return { label, children: new Map(), own: [], size: 0, hasConflict: false };
}

const tree = newBranch("");

/**
 * Returns the branches from a resource's kind down to itself, and makes those that are missing.
 * @param {Resource} resource
 */
function branchesOf(resource) {
  const parts = resource.kind === "file" ? resource.key.split(/(?<=.)\//) : [resource.key];
  let branch = tree;
  return [resource.kind, ...parts].map((part) => {
    const child = branch.children.get(part) ?? newBranch(part);
    branch.children.set(part, child);
    return (branch = child);
  });
}

/**
 * @param {Resource} resource
 * @param {string} label
 */
function row(resource, label = resource.name) {
  const worst = findingsOf(resource)[0];
  const owners = resource.owners.length;
  const count = el("span", "count", counted(owners, "owner"));
  return link(resource, "row", el("span", `dot ${worst?.level ?? ""}`), el("span", "label", label), owners > 1 && count);
}

/** @param {Branch} branch */
function drawChildren(branch) {
  const children = [...branch.children.values()];
  // Paths come first, as most questions are about them. Then folders come before what is in them.
  const order = (/** @type {Branch} */ child) => (branch === tree ? child.label !== "file" : child.children.size === 0);
  children.sort((a, b) => Number(order(a)) - Number(order(b)));
  const fragment = new DocumentFragment();
  fragment.append(...branch.own.map((resource) => row(resource, resource.kind === "file" ? "(this folder)" : resource.key)), paged(children, drawBranch, 1000));
  return fragment;
}

/**
 * @param {Branch} branch
 * @returns {Node}
 */
function drawBranch(branch) {
  if (branch.children.size === 0) return paged(branch.own, (resource) => row(resource, branch.label));
  const mark = branch.hasConflict && el("span", "dot error");
  const summary = el("summary", "", el("span", "label", branch.label), mark, el("span", "count", branch.size.toLocaleString("en")));
  const { details, open } = folded(summary, () => drawChildren(branch));
  branch.open = open;
  return details;
}

/**
 * @param {string} title
 * @param {number} count
 * @param {Node} content
 */
function section(title, count, content) {
  return el("section", "", el("h2", "", title, el("span", "count", count.toLocaleString("en"))), content);
}

function drawSidebar() {
  for (const resource of data.resources) {
    const branches = branchesOf(resource);
    const hasConflict = conflictsOf(resource).length > 0;
    branches.at(-1)?.own.push(resource);
    for (const branch of branches) {
      branch.size++;
      branch.hasConflict ||= hasConflict;
    }
  }
  const contested = ranked.filter((resource) => conflictsOf(resource).length > 0);
  const others = ranked.slice(contested.length);
  const conflicts = section("Conflicts", contested.length, contested.length > 0 ? paged(contested, row, 15) : el("p", "quiet", "None found."));
  conflicts.id = "conflicts";
  const resources = section("Resources", data.resources.length, drawChildren(tree));
  resources.id = "tree";
  byId("browse").append(conflicts, others.length > 0 ? section("Other findings", others.length, paged(others, row, 8)) : "", resources);
}

/** @param {string} query */
function drawResults(query) {
  const isEmpty = query.trim() === "";
  byId("browse").hidden = !isEmpty;
  byId("results").hidden = isEmpty;
  if (isEmpty) return;
  const found = search(query);
  const none = el("p", "quiet", "No resource, role, task or source file has these words.");
  byId("results").replaceChildren(section("Matches", found.length, found.length > 0 ? paged(found, row, 60) : none));
  byId("results").scrollTop = 0;
}

/**
 * Opens the tree down to a resource, and marks its rows.
 * @param {Resource | undefined} resource
 */
function reveal(resource) {
  for (const branch of resource ? branchesOf(resource) : []) branch.open?.();
  const anchor = resource && anchors.get(resource);
  for (const one of document.querySelectorAll("nav a")) one.ariaCurrent = one.getAttribute("href") === anchor ? "page" : null;
  const marked = [...document.querySelectorAll("nav [aria-current]")].filter((one) => one.checkVisibility());
  if (!marked.some((one) => one === document.activeElement)) marked[0]?.scrollIntoView({ block: "nearest" });
}
