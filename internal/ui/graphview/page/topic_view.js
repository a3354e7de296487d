/* exported drawTopic */
/* global data, findingsOf, weight, runsOf, callsOf, distinct, addTo, unitOf, titleOf, holdings, runsMaybeOn */
/* global el, counted, listed, place, fact, section, paged, folded, row, topicLinks, drawCall, drawCaveat */

/** @typedef {(holding: Holding) => (string | false)[]} Remarks */

/**
 * Lists resources, those with findings first, each with its demands and some remarks.
 * @param {string} title
 * @param {Holding[]} held
 * @param {Remarks} remarks
 */
function drawHoldings(title, held, remarks) {
  const one = (/** @type {Holding} */ holding) => {
    const demands = distinct(holding.claims.flatMap((claim) => claim.demands.map(({ says }) => says)));
    const isConditional = holding.claims.every((claim) => claim.when);
    const below = [listed(demands, 3), ...remarks(holding), isConditional && "under a condition"];
    return row(holding.resource, holding.resource.name, below.filter(Boolean).join(" · "));
  };
  const rank = (/** @type {Holding} */ { resource }) => weight(findingsOf(resource)[0]);
  const ordered = held.toSorted((a, b) => rank(b) - rank(a));
  return held.length > 0 ? section(title, held.length, el("div", "owners", paged(ordered, one, 100))) : "";
}

/** @param {Holding} holding */
function taskNames({ owners }) {
  return listed(distinct(owners.map(({ name, type }) => name || type)), 2);
}

/** @param {Holding} holding */
function roleNames({ owners }) {
  return listed(distinct(owners.map(({ role, name, type }) => (role ? `role ${role}` : name || type))), 3);
}

/** @param {Run[]} runs */
function drawEntries(runs) {
  const entries = distinct(runs.map((run) => run.entry));
  return entries.length > 0 && el("div", "links", paged(entries, (entry) => el("code", "", entry), 6));
}

/** @param {Unseen[]} unseen */
function drawUnseen(unseen) {
  /** @type {Map<string, Position[]>} */
  const kinds = new Map();
  for (const { what, why, position } of unseen) addTo(kinds, `${what}: ${why}`, position);
  const one = (/** @type {[string, Position[]]} */ [kind, positions]) =>
    folded(el("summary", "", kind, " ", el("span", "count", `×${positions.length}`)), () => paged(positions, (at) => el("div", "", place(at)))).details;
  return unseen.length > 0 ? section("May own more", unseen.length, el("div", "owners unseen", paged([...kinds], one, 30))) : "";
}

/** @param {Topic} unit */
function drawUnseenHere({ noun, unseen }) {
  const whys = distinct(unseen.map(({ why }) => why)).map((why) => `${unseen.filter((one) => one.why === why).length} ${why}`);
  return whys.length > 0 && `${whys.join(", ")} in this ${noun}, listed under "May own more"`;
}

/** @param {Topic} role */
function roleParts(role) {
  const owned = holdings((_, owner) => unitOf(owner) === role);
  const runs = runsOf(owned.flatMap(({ claims }) => claims));
  const facts = [
    ...fact("folder", el("code", "", role.id)),
    ...fact("runs from", drawEntries(runs)),
    ...fact("groups", topicLinks("group", runs.flatMap((run) => run.groups))),
    ...fact("hosts", topicLinks("host", runs.flatMap((run) => run.hosts))),
  ];
  return { facts, lists: [drawHoldings("Owns", owned, (holding) => [taskNames(holding)])] };
}

/**
 * Tells an object from one that a block only attaches something to, such as a policy.
 * @param {Holding} holding
 */
function isMade({ resource, owners, claims }) {
  return owners.some(({ type }) => type === resource.kind) || claims.some(({ demands }) => demands.some(({ aspect }) => aspect === "exists"));
}

/** @param {Topic} module */
function moduleParts(module) {
  const callers = data.calls.filter((call) => call.module === module.id);
  const leadsHere = (/** @type {Claim} */ claim) => callsOf([claim]).some((call) => call.root === module.id || call.module === module.id);
  const own = holdings((_, owner) => unitOf(owner) === module);
  const below = holdings((claim, owner) => unitOf(owner) !== module && leadsHere(claim));
  const isWrittenHere = (/** @type {Call} */ { position }) => (position.path.replace(/\/?[^/]*$/, "") || ".") === module.id;
  const facts = [
    ...fact("applied", module.runs.length > 0 && "as a root module"),
    ...fact("called by", callers.length > 0 && paged(callers, drawCall, 5)),
    ...fact("calls", topicLinks("module", data.calls.filter(isWrittenHere).map((call) => call.module))),
  ];
  /** @type {Remarks} */
  const remarks = (holding) => [taskNames(holding)];
  const lists = [
    drawHoldings("Makes", own.filter(isMade), remarks),
    drawHoldings("Makes through the modules that it calls", below.filter(isMade), remarks),
    drawHoldings("Adds to or configures", [...own, ...below].filter((holding) => !isMade(holding)), remarks),
  ];
  return { facts, lists };
}

/** @param {Topic} target a group or a host */
function targetParts(target) {
  const own = new Set(target.runs);
  const hosts = new Set(target.noun === "host" ? [target.id] : target.runs.flatMap((run) => run.hosts));
  const isRunHere = (/** @type {Claim} */ claim) => claim.runs.some((i) => own.has(/** @type {Run} */ (data.runs[i])));
  const landing = holdings((claim) => (claim.scope ? hosts.has(claim.scope) : isRunHere(claim)));
  const elsewhere = holdings((claim) => claim.scope !== "" && !hosts.has(claim.scope) && isRunHere(claim));
  const share = (/** @type {Holding} */ { claims }) => {
    const reached = new Set(claims.flatMap((claim) => claim.scope || runsOf([claim]).flatMap((run) => (own.has(run) ? run.hosts : []))));
    return hosts.size > 1 && reached.size < hosts.size && `on ${reached.size} of ${counted(hosts.size, "host")}`;
  };
  const wider = drawEntries(runsMaybeOn(target));
  const facts = [
    ...(target.noun === "host"
      ? fact("groups", topicLinks("group", target.runs.flatMap((run) => run.groups)))
      : fact("hosts", topicLinks("host", [...hosts]) || "none that an inventory lists")),
    ...fact("playbooks", drawEntries(target.runs)),
    ...fact("may also get", wider && el("div", "", wider, el("span", "quiet", "These run on a wider group whose hosts are not listed. See "), topicLinks("group", ["all"]))),
    ...fact("roles", topicLinks("role", landing.flatMap(({ owners }) => owners.map(({ folder }) => folder)))),
  ];
  const scopes = (/** @type {Holding} */ { claims }) => `at ${listed(distinct(claims.map(({ scope }) => scope)), 2)}`;
  const lists = [
    drawHoldings("Lands here", landing, (holding) => [roleNames(holding), share(holding)]),
    drawHoldings("Managed elsewhere by its plays", elsewhere, (holding) => [roleNames(holding), scopes(holding)]),
  ];
  return { facts, lists };
}

/** @param {Topic} topic */
function drawTopic(topic) {
  const { facts, lists } = { role: roleParts, module: moduleParts, group: targetParts, host: targetParts }[topic.noun](topic);
  return [
    el("h1", "", titleOf(topic)),
    drawCaveat(),
    el("dl", "facts", ...facts, ...fact("unseen", drawUnseenHere(topic))),
    ...(lists.some(Boolean) ? lists : [el("p", "nothing", `No resource that driftvet models was found for this ${topic.noun}.`)]),
    drawUnseen(topic.unseen),
  ];
}
