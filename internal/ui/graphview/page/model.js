"use strict";
/* exported data, ranked, conflictsOf, findingsOf, isDisputed, isFlagged, anchors, byAnchor, managedBy, search */

/**
 * The fields of docs/graph.md that the page reads.
 * @typedef {{path: string, line: number, column: number}} Position
 * @typedef {{aspect: string, says: string, position: Position}} Demand
 * @typedef {{demands: Demand[], when: string, scope: string, where: string, runs: number[]}} Claim
 * @typedef {{id: number, type: string, name: string, role: string, position: Position,
 *   reach: "direct" | "recursive" | "purge", through: string, claims: Claim[]}} Owner
 * @typedef {{name: string, kind: string, key: string, known: boolean, owners: Owner[], findings: number[]}} Resource
 * @typedef {{rule: string, level: "error" | "warning" | "note", possible: boolean, conflict: boolean, message: string,
 *   help: string, positions: Position[]}} Finding
 * @typedef {{entry: string, target: string, hosts: string[]}} Run
 * @typedef {{total: number, reached: number, modelled: number}} Totals
 */

/** @type {{resources: Resource[], findings: Finding[], runs: Run[], unresolved: Record<string, number>, tasks: Totals}} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");

const severity = { error: 3, warning: 2, note: 1 };

/** @param {Finding | undefined} finding */
function weight(finding) {
  return finding ? severity[finding.level] + (finding.conflict ? 10 : 0) : 0;
}

/**
 * Conflicts come first, then the most serious.
 * @param {Resource} resource
 */
function findingsOf(resource) {
  return resource.findings.flatMap((i) => data.findings[i] ?? []).sort((a, b) => weight(b) - weight(a));
}

/** @param {Resource} resource */
function conflictsOf(resource) {
  return findingsOf(resource).filter((finding) => finding.conflict);
}

/** The resources that have findings, the worst first. */
const ranked = data.resources
  .filter((resource) => resource.findings.length > 0)
  .sort((a, b) => weight(findingsOf(b)[0]) - weight(findingsOf(a)[0]));

/**
 * @param {Finding[]} findings
 * @param {Demand} demand
 */
function isFlagged(findings, { position }) {
  return findings.some((finding) =>
    finding.positions.some((at) => at.path === position.path && at.line === position.line && at.column === position.column),
  );
}

/**
 * @param {Finding[]} conflicts
 * @param {Owner} owner
 */
function isDisputed(conflicts, owner) {
  return owner.claims.some((claim) => claim.demands.some((demand) => isFlagged(conflicts, demand)));
}

/** @type {Map<Resource, string>} */
const anchors = new Map();
/** @type {Map<string, Resource>} */
const byAnchor = new Map();
/** @type {Map<number, Resource[]>} */
const managedBy = new Map();

/** @param {Resource} resource */
function register(resource) {
  // An anchor is the name, so that a link outlives the page. Unknown and hidden names may repeat.
  const name = encodeURIComponent(resource.name).replaceAll("%2F", "/").replaceAll("%3A", ":");
  let anchor = `#r=${name}`;
  for (let n = 2; byAnchor.has(anchor); n++) anchor = `#r=${name}&${n}`;
  anchors.set(resource, anchor);
  byAnchor.set(anchor, resource);
  for (const owner of resource.owners.filter(({ reach }) => reach === "direct")) {
    const managed = managedBy.get(owner.id) ?? [];
    managed.push(resource);
    managedBy.set(owner.id, managed);
  }
}
data.resources.forEach(register);

/** @type {{resource: Resource, name: string, all: string}[] | undefined} */
let searchable;

/**
 * Returns the resources that hold every word, in their name or in an owner's. Names come first, and conflicts among them.
 * @param {string} query
 */
function search(query) {
  searchable ??= data.resources.map((resource) => {
    const owners = resource.owners.map((owner) => [owner.role, owner.name, owner.position.path].join("\n"));
    return { resource, name: resource.name.toLowerCase(), all: [resource.name, ...owners].join("\n").toLowerCase() };
  });
  const words = query.toLowerCase().trim().split(/\s+/);
  const whole = words.join(" ");
  return searchable
    .filter(({ all }) => words.every((word) => all.includes(word)))
    .map(({ resource, name }) => {
      const isExact = name === whole || name.endsWith(`/${whole}`) || name.endsWith(`:${whole}`);
      const inName = words.every((word) => name.includes(word));
      return { resource, score: (isExact ? 200 : 0) + (inName ? 100 : 0) + weight(findingsOf(resource)[0]) };
    })
    .sort((a, b) => b.score - a.score)
    .map(({ resource }) => resource);
}
