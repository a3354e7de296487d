/* exported drawCaveat */
/* global data, el, counted, listed */

/**
 * @param {Totals} totals
 * @param {string} noun
 */
function shortfalls({ total, reached, modelled }, noun) {
  return [
    ...(total > reached ? [`${counted(total - reached, noun)} not reached`] : []),
    ...(reached > modelled ? [`${counted(reached - modelled, noun)} not modelled`] : []),
  ];
}

const maxReasons = 2;
const unnamedResources = data.resources.filter(({ known }) => !known).length;

/** Returns the line by which every view says that it may be incomplete, or nothing if all was seen. */
function drawCaveat() {
  const reasons = [
    ...(data.narrowed ? ["this page holds only a part of the project"] : []),
    ...shortfalls(data.tasks, "task"),
    ...shortfalls(data.blocks, "Terraform block"),
    ...Object.entries(data.unresolved).map(([kind, n]) => counted(n, kind)),
    ...(unnamedResources > 0 ? [`${counted(unnamedResources, "resource")} not fully named`] : []),
  ];
  const warning = el("strong", "", "Owners may be missing: ");
  if (reasons.length <= maxReasons) return reasons.length > 0 ? el("p", "caveat", warning, reasons.join(", ")) : "";
  // A long list would push a conflict off a small screen.
  return el("details", "caveat", el("summary", "", warning, listed(reasons, maxReasons)), el("p", "", reasons.slice(maxReasons).join(", ")));
}
