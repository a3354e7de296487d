/* global data, ranked, conflictsOf, byAnchor, managedBy, byId, counted */
/* global drawSidebar, drawResults, reveal, drawResource, drawOverview */

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));

/** With no anchor, the page opens on the worst conflict. */
function chosen() {
  return location.hash ? byAnchor.get(location.hash.replaceAll("%27", "'")) : ranked.find((resource) => conflictsOf(resource).length > 0);
}

function show() {
  const resource = chosen();
  document.title = `${resource?.name ?? "Ownership graph"} · driftvet`;
  byId("detail").replaceChildren(...(resource ? drawResource(resource) : drawOverview()));
  byId("detail").scrollTop = 0;
  reveal(resource);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const focused = document.activeElement;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "/" && focused !== searchBox) {
    searchBox.focus();
    searchBox.select();
  } else if (event.key === "Enter" && focused === searchBox && !byId("results").hidden) {
    byId("results").querySelector("a")?.click();
  } else if (step && focused?.closest("nav")) {
    const stops = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("nav :is(input, a, summary, button)")]);
    const visible = stops.filter((stop) => stop.checkVisibility());
    visible[visible.findIndex((stop) => stop === focused) + step]?.focus();
  } else {
    return;
  }
  event.preventDefault();
}

const { total, reached, modelled } = data.tasks;
const seen = total > 0 ? ` · ${counted(total, "task")}: ${reached.toLocaleString("en")} reached, ${modelled.toLocaleString("en")} of those modelled` : "";
byId("totals").textContent = `${counted(data.resources.length, "resource")} · ${counted(managedBy.size, "owner")}${seen}`;
drawSidebar();
show();
searchBox.addEventListener("input", () => {
  drawResults(searchBox.value);
  if (searchBox.value === "") reveal(chosen());
});
addEventListener("hashchange", show);
addEventListener("keydown", onKey);
