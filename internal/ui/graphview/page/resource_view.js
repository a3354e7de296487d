/* exported drawResource */
/* global conflictsOf, findingsOf, isDisputed, managedBy, runsOf, callsOf, el, counted, listed, breakable, place, link, fact, paged, folded */
/* global topicLinks, drawCall, drawCaveat, drawPicture, drawSides, demandChips, route, unitLink */

/**
 * @param {Resource} resource
 * @param {Finding} finding
 */
function drawFinding(resource, finding) {
  const level = finding.possible ? "possible" : finding.level;
  return el(
    "div",
    `finding ${finding.level}`,
    el("div", "heading", el("strong", "", `${level} · ${finding.rule}`), finding.positions[0] && place(finding.positions[0])),
    el("p", "", finding.message),
    finding.sides.length > 0 && drawSides(resource, finding),
    finding.help && el("p", "quiet", `Help: ${finding.help}`),
  );
}

/** @param {Claim} claim */
function drawWhere(claim) {
  const runs = runsOf([claim]);
  if (runs.length === 1 && runs.every((run) => run.hosts.length <= 4)) return claim.where;
  const one = (/** @type {Run} */ run) =>
    el("div", "quiet", el("code", "", run.entry), ` ${run.target}`, run.hosts.length > 0 && `: ${listed(run.hosts, 20)}`);
  return folded(el("summary", "", claim.where), () => paged(runs, one)).details;
}

/**
 * @param {Claim} claim
 * @param {Finding[]} conflicts
 */
function drawClaim(claim, conflicts) {
  const [runs, calls] = [runsOf([claim]), callsOf([claim])];
  return el(
    "dl",
    "",
    ...fact("demand", demandChips([claim], conflicts)),
    ...fact("when", claim.when && el("code", "", claim.when)),
    ...fact("at", claim.scope),
    ...fact("called by", calls.length > 0 && paged(calls, drawCall, 4)),
    ...fact("runs", drawWhere(claim)),
    ...fact("groups", topicLinks("group", runs.flatMap((run) => run.groups))),
  );
}

/**
 * @param {Resource} resource
 * @param {Owner} owner
 * @param {Finding[]} conflicts
 */
function drawOwner(resource, owner, conflicts) {
  const others = (managedBy.get(owner.id) ?? []).filter((other) => other !== resource);
  const summary = el("summary", "", `also manages ${counted(others.length, "resource")}`);
  const unit = unitLink(owner);
  const who = el(
    "div",
    "who",
    el("strong", "", owner.name || owner.type),
    el("div", "quiet", unit, unit && " · ", owner.type),
    place(owner.position),
    route(owner),
    others.length > 0 && folded(summary, () => paged(others, (other) => el("div", "", link(other, "", other.name)))).details,
  );
  return el("article", "", who, el("div", "claims", paged(owner.claims, (claim) => drawClaim(claim, conflicts), 4)));
}

/** @param {Resource} resource */
function drawResource(resource) {
  const conflicts = conflictsOf(resource);
  const owners = resource.owners.toSorted((a, b) => Number(isDisputed(conflicts, b)) - Number(isDisputed(conflicts, a)));
  const doubt = resource.key === "(hidden)" ? "This name may hold a secret, so it is hidden." : "Part of this name is known only when the code runs.";
  const pictured = new Set(conflicts.flatMap(({ sides }) => sides.map(({ owner }) => owner.id)));
  return [
    el("h1", "", ...breakable(resource.name)),
    resource.known ? "" : el("p", "quiet", doubt),
    drawCaveat(),
    el("div", "", paged(findingsOf(resource), (finding) => drawFinding(resource, finding), 3)),
    el("h2", "", counted(owners.length, "owner")),
    owners.every(({ id }) => pictured.has(id)) ? "" : drawPicture(resource, owners, conflicts),
    el("div", "owners", paged(owners, (owner) => drawOwner(resource, owner, conflicts), 50)),
  ];
}
