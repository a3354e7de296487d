"use strict";
/* exported data, ranked, conflictsOf, findingsOf, isDisputed, isFlagged, weight, managedBy, runsOf, callsOf, addTo, distinct */

/**
 * The fields of docs/graph.md that the page reads, and those that units.go adds.
 * @typedef {{path: string, line: number, column: number}} Position
 * @typedef {{aspect: string, says: string, position: Position}} Demand
 * @typedef {{demands: Demand[], when: string, scope: string, where: string, runs: number[], calls: number[]}} Claim
 * @typedef {{id: number, tool: Tool, type: string, name: string, role: string, folder: string, position: Position,
 *   reach: "direct" | "recursive" | "purge", through: string, claims: Claim[]}} Owner
 * @typedef {{name: string, kind: string, key: string, known: boolean, owners: Owner[], findings: number[]}} Resource
 * @typedef {{rule: string, level: "error" | "warning" | "note", possible: boolean, conflict: boolean, message: string,
 *   help: string, positions: Position[], sides: Side[]}} Finding
 * @typedef {{resource: string, owner: Owner}} Side
 * @typedef {"ansible" | "terraform"} Tool
 * @typedef {{tool: Tool, entry: string, target: string, hosts: string[], groups: string[], hypothetical: boolean}} Run
 * @typedef {{address: string, root: string, module: string, position: Position}} Call
 * @typedef {{what: string, why: string, position: Position}} Unseen
 * @typedef {{tool: Tool, name: string, folder: string, unseen: Unseen[]}} Unit
 * @typedef {{total: number, reached: number, modelled: number}} Totals
 */

/**
 * @type {{resources: Resource[], findings: Finding[], runs: Run[], calls: Call[], units: Unit[],
 *   unresolved: Record<string, number>, tasks: Totals, blocks: Totals, narrowed: boolean}}
 */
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

/**
 * @template Item
 * @param {Item[]} items
 */
function distinct(items) {
  return [...new Set(items)];
}

/**
 * @template Key, Item
 * @param {Map<Key, Item[]>} lists
 * @param {Key} key
 * @param {Item} item
 */
function addTo(lists, key, item) {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

/** @param {Claim[]} claims */
function runsOf(claims) {
  return distinct(claims.flatMap((claim) => claim.runs)).flatMap((i) => data.runs[i] ?? []);
}

/** @param {Claim[]} claims */
function callsOf(claims) {
  return distinct(claims.flatMap((claim) => claim.calls)).flatMap((i) => data.calls[i] ?? []);
}

/** @type {Map<number, Resource[]>} */
const managedBy = new Map();
for (const resource of data.resources) {
  for (const owner of resource.owners) if (owner.reach === "direct") addTo(managedBy, owner.id, resource);
}
