/* exported drawResource, drawOverview */
/* global data, conflictsOf, findingsOf, isDisputed, managedBy, el, counted, place, link, paged, folded, row */
/* global drawPicture, demandChips, route */

/** @param {Finding} finding */
function drawFinding(finding) {
  const level = finding.possible ? "possible" : finding.level;
  return el(
    "div",
    `finding ${finding.level}`,
    el("div", "heading", el("strong", "", `${level} · ${finding.rule}`), finding.positions[0] && place(finding.positions[0])),
    el("p", "", finding.message),
    finding.help && el("p", "quiet", `Help: ${finding.help}`),
  );
}

/** @param {Claim} claim */
function drawWhere(claim) {
  const runs = claim.runs.flatMap((i) => data.runs[i] ?? []);
  if (runs.length === 1 && runs.every((run) => run.hosts.length <= 4)) return claim.where;
  const one = (/** @type {Run} */ run) =>
    el("div", "quiet", el("code", "", run.entry), ` ${run.target}`, run.hosts.length > 0 && `: ${run.hosts.join(", ")}`);
  return folded(el("summary", "", claim.where), () => paged(runs, one)).details;
}

/**
 * @param {Claim} claim
 * @param {Finding[]} conflicts
 */
function drawClaim(claim, conflicts) {
  /** @type {(term: string, value: Node | string) => HTMLElement[]} */
  const fact = (term, value) => (value ? [el("dt", "", term), el("dd", "", value)] : []);
  return el(
    "dl",
    "",
    ...fact("demand", demandChips([claim], conflicts)),
    ...fact("when", claim.when && el("code", "", claim.when)),
    ...fact("at", claim.scope),
    ...fact("runs", drawWhere(claim)),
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
  const who = el(
    "div",
    "who",
    el("strong", "", owner.name || owner.type),
    el("div", "quiet", owner.role && `role ${owner.role} · `, owner.type),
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
  return [
    el("h1", "", resource.name),
    resource.known ? "" : el("p", "quiet", doubt),
    paged(findingsOf(resource), drawFinding, 3),
    drawPicture(resource, owners, conflicts),
    el("h2", "", counted(owners.length, "owner")),
    el("div", "owners", paged(owners, (owner) => drawOwner(resource, owner, conflicts), 50)),
  ];
}

function drawOverview() {
  const shared = data.resources.filter(({ owners }) => owners.length > 1).sort((a, b) => b.owners.length - a.owners.length);
  const gaps = Object.entries(data.unresolved).map(([kind, n]) => counted(n, kind));
  const unknown = data.resources.filter(({ known }) => !known).length;
  /** @type {(n: number, label: string) => HTMLElement} */
  const tile = (n, label) => el("div", "tile", el("strong", "", n.toLocaleString("en")), label);
  return [
    el("h1", "plain", "Who manages what"),
    el("p", "quiet", "Search for a path, a package, a role or a task, or pick a resource from the tree."),
    el(
      "div",
      "tiles",
      tile(data.resources.length, "resources"),
      tile(shared.length, "with several owners"),
      tile(data.resources.filter((resource) => conflictsOf(resource).length > 0).length, "in conflict"),
      tile(unknown, "not fully named"),
    ),
    gaps.length > 0 ? el("p", "quiet", `Owners may be missing, because of ${gaps.join(", ")}.`) : "",
    shared.length > 0 ? el("h2", "", "Most owners") : "",
    shared.length > 0 ? el("div", "owners", paged(shared, row, 15)) : "",
  ];
}
