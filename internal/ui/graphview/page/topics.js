/* exported nouns, topics, topicNamed, unitOf, titleOf, holdings, runsMaybeOn */
/* global data, distinct */

/**
 * A topic is what has a view besides a resource. A subject is either.
 * @typedef {"role" | "module" | "group" | "host"} Noun
 * @typedef {object} Topic
 * @property {Noun} noun
 * @property {string} name
 * @property {string} id a unit's folder, since two roles may have one name; else the name
 * @property {Unseen[]} unseen
 * @property {Run[]} runs those on a group or a host, or those that start in a module
 * @typedef {Resource | Topic} Subject
 * @typedef {{resource: Resource, owners: Owner[], claims: Claim[]}} Holding
 */

/** @type {Record<Noun, string>} */
const nouns = { role: "Roles", module: "Modules", group: "Groups", host: "Hosts" };

/** @type {Map<string, Topic>} */
const topicsById = new Map();

/**
 * @param {Noun} noun
 * @param {string} id
 */
function topicNamed(noun, id) {
  return topicsById.get(`${noun} ${id}`);
}

/** @param {Owner} owner */
function unitOf({ tool, folder }) {
  return topicNamed(tool === "ansible" ? "role" : "module", folder);
}

/** @param {Subject} subject */
function titleOf(subject) {
  return "noun" in subject ? `${subject.noun} ${subject.name}` : subject.name;
}

/**
 * @param {Noun} noun
 * @param {string} id
 * @param {Unseen[]} unseen
 */
function addTopic(noun, id, name = id, unseen = []) {
  const topic = topicNamed(noun, id) ?? { noun, id, name, unseen, runs: [] };
  topicsById.set(`${noun} ${id}`, topic);
  return topic;
}

/** @param {Run} run */
function groupsOf({ tool, target, hosts, groups }) {
  const isImplicitLocalhost = hosts[0] === "localhost" && groups.length === 0;
  return tool === "ansible" && target && !isImplicitLocalhost ? ["all", ...groups] : [];
}

for (const { tool, name, folder, unseen } of data.units) {
  addTopic(tool === "ansible" ? "role" : "module", folder, name === "." ? "at the root" : name, unseen);
}
for (const run of data.runs) {
  for (const group of groupsOf(run)) addTopic("group", group).runs.push(run);
  for (const host of run.hosts) addTopic("host", host).runs.push(run);
  if (run.tool === "terraform") topicNamed("module", run.entry)?.runs.push(run);
}

const byName = new Intl.Collator("en", { numeric: true });
const topics = [...topicsById.values()].sort((a, b) => byName.compare(a.name, b.name));

/**
 * Returns the resources on which some claim counts, each with just those claims and their owners.
 * @param {(claim: Claim, owner: Owner) => boolean} counts
 * @returns {Holding[]}
 */
function holdings(counts) {
  return data.resources.flatMap((resource) => {
    const made = resource.owners.flatMap((owner) => owner.claims.filter((claim) => counts(claim, owner)).map((claim) => ({ owner, claim })));
    return made.length > 0 ? { resource, owners: distinct(made.map(({ owner }) => owner)), claims: made.map(({ claim }) => claim) } : [];
  });
}

/**
 * Returns the runs of other playbooks on a wider group whose hosts no inventory lists. They may reach a group or a host too.
 * @param {Topic} target
 */
function runsMaybeOn({ runs }) {
  const entries = new Set(runs.map((run) => run.entry));
  const isWider = (/** @type {string} */ group) => runs.every((run) => groupsOf(run).includes(group));
  if (!isWider("all")) return [];
  return (topicNamed("group", "all")?.runs ?? []).filter((run) => run.hosts.length === 0 && !entries.has(run.entry) && run.groups.every(isWider));
}
