/* exported drawSidebar, reveal */
/* global data, ranked, conflictsOf, nouns, topics, rolesByName, anchors, el, byId, section, paged, folded, row */

/**
 * @typedef {object} Branch
 * @property {string} label
 * @property {Map<string, Branch>} children
 * @property {Subject[]} own those with exactly this name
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

const resourceTree = newBranch("");
const topicTree = newBranch("");

/** @param {Subject} subject */
function labelsOf(subject) {
  if (!("noun" in subject)) return [subject.kind, ...(subject.kind === "file" ? subject.key.split(/(?<=.)\//) : [subject.key])];
  const hasNamesake = subject.noun === "role" && rolesByName.get(subject.name)?.length !== 1;
  return [nouns[subject.noun], hasNamesake ? `${subject.name} (${subject.id})` : subject.name];
}

/**
 * Returns the branches from a subject's kind down to itself, and makes those that are missing.
 * @param {Subject} subject
 */
function branchesOf(subject) {
  let branch = "noun" in subject ? topicTree : resourceTree;
  return labelsOf(subject).map((label) => {
    const child = branch.children.get(label) ?? newBranch(label);
    branch.children.set(label, child);
    return (branch = child);
  });
}

/** @param {Branch} branch */
function drawChildren(branch) {
  const children = [...branch.children.values()];
  // Paths come first, as most questions are about them. Then folders come before what is in them.
  const order = (/** @type {Branch} */ child) => (branch === resourceTree ? child.label !== "file" : child.children.size === 0);
  children.sort((a, b) => Number(order(a)) - Number(order(b)));
  const fragment = new DocumentFragment();
  fragment.append(...branch.own.map((folder) => row(folder, "(this folder)")), paged(children, drawBranch, 1000));
  return fragment;
}

/**
 * @param {Branch} branch
 * @returns {Node}
 */
function drawBranch(branch) {
  if (branch.children.size === 0) return paged(branch.own, (subject) => row(subject, branch.label));
  const mark = branch.hasConflict && el("span", "dot error");
  const summary = el("summary", "", el("span", "label", branch.label), mark, el("span", "count", branch.size.toLocaleString("en")));
  const { details, open } = folded(summary, () => drawChildren(branch));
  branch.open = open;
  return details;
}

function drawSidebar() {
  const byNoun = Object.keys(nouns).flatMap((noun) => topics.filter((topic) => topic.noun === noun));
  for (const subject of [...byNoun, ...data.resources]) {
    const branches = branchesOf(subject);
    const hasConflict = !("noun" in subject) && conflictsOf(subject).length > 0;
    branches.at(-1)?.own.push(subject);
    for (const branch of branches) {
      branch.size++;
      branch.hasConflict ||= hasConflict;
    }
  }
  const contested = ranked.filter((resource) => conflictsOf(resource).length > 0);
  const others = ranked.slice(contested.length);
  const conflicts = section("Conflicts", contested.length, contested.length > 0 ? paged(contested, row, 6) : el("p", "quiet", "None found."));
  conflicts.id = "conflicts";
  const places = el("section", "", el("h2", "", "Code and hosts"), drawChildren(topicTree));
  places.id = "topics";
  const resources = section("Resources", data.resources.length, drawChildren(resourceTree));
  resources.id = "tree";
  byId("browse").append(conflicts, others.length > 0 ? section("Other findings", others.length, paged(others, row, 3)) : "", topics.length > 0 ? places : "", resources);
}

/**
 * Opens the tree down to a subject, and marks its rows.
 * @param {Subject | undefined} subject
 */
function reveal(subject) {
  for (const branch of subject ? branchesOf(subject) : []) branch.open?.();
  const anchor = subject && anchors.get(subject);
  for (const one of document.querySelectorAll("nav a")) one.ariaCurrent = one.getAttribute("href") === anchor ? "page" : null;
  const marked = [...document.querySelectorAll("nav [aria-current]")].filter((one) => one.checkVisibility());
  (marked.find((one) => one === document.activeElement) ?? marked[0])?.scrollIntoView({ block: "nearest" });
}
