/* exported startNavigation */
/* global ranked, conflictsOf, titleOf, subjectAt, overviewAnchor, el, byId, reveal, drawResults */
/* global drawResource, drawTopic, drawOverview, drawDeadLink, searchBox, focusDetail, setBrowsing, isBrowsing */

/**
 * A visit is an entry of the browser's history. Its state outlives a reload. Its place does not, and keeps the very elements,
 * so that whatever was unfolded in them comes back too.
 * @typedef {{id: number, query: string, listsTop: number, detailTop: number}} VisitState
 * @typedef {{state: VisitState, view: Node[], results: Node[], openFolds: Set<Element>, focused: HTMLElement | undefined,
 *   wasBrowsing: boolean}} Place
 */

// No browser keeps more entries for a tab.
const maxPlaces = 100;

/** @type {Map<number, Place>} */
const places = new Map();
let visit = 0;
/** @type {HTMLElement | undefined} kept here, since following an anchor may take the focus away before the page hears of it */
let lastFocused;

/** With no anchor, the page opens on the worst conflict. */
function chosen() {
  return location.hash ? subjectAt(location.hash) : ranked.find((resource) => conflictsOf(resource).length > 0);
}

/** @param {Subject | undefined} subject */
function drawView(subject) {
  if (subject) return "noun" in subject ? drawTopic(subject) : drawResource(subject);
  return ["", overviewAnchor].includes(location.hash) ? drawOverview() : drawDeadLink(location.hash);
}

/** @param {Node[]} results */
function showResults(results = drawResults(searchBox.value)) {
  const isSearching = searchBox.value.trim() !== "";
  byId("browse").hidden = isSearching;
  byId("results").hidden = !isSearching;
  byId("results").replaceChildren(...(results.length > 0 ? results : [el("p", "quiet", "No resource, task, role, module, group or host has these words.")]));
}

/** @returns {VisitState} */
function currentState() {
  return { id: visit, query: searchBox.value, listsTop: byId("lists").scrollTop, detailTop: byId("detail").scrollTop };
}

function saveState() {
  const state = currentState();
  if (JSON.stringify(state) !== JSON.stringify(history.state)) history.replaceState(state, "");
}

function rememberPlace() {
  places.delete(visit);
  places.set(visit, {
    state: currentState(),
    view: [...byId("detail").childNodes],
    results: [...byId("results").childNodes],
    openFolds: new Set(byId("browse").querySelectorAll("details[open]")),
    focused: lastFocused,
    wasBrowsing: isBrowsing(),
  });
  for (const id of [...places.keys()].slice(0, -maxPlaces)) places.delete(id);
}

/** @param {Place} place */
function restoreSidebarAndFocus({ openFolds, focused, wasBrowsing }) {
  for (const fold of byId("browse").querySelectorAll("details")) fold.open = openFolds.has(fold);
  setBrowsing(wasBrowsing);
  if (focused?.checkVisibility()) focused.focus({ preventScroll: true });
}

/** Shows the history's current entry: as it was left, or anew. */
function arrive() {
  const place = places.get(history.state?.id);
  /** @type {VisitState | null} */
  const state = place?.state ?? history.state;
  const subject = chosen();
  visit = state?.id ?? Math.random();
  byId("detail").replaceChildren(...(place?.view ?? drawView(subject)));
  const heading = /** @type {HTMLElement} */ (byId("detail").querySelector("h1"));
  heading.tabIndex = -1;
  document.title = `${subject ? titleOf(subject) : heading.textContent} · driftvet`;
  if (state) {
    searchBox.value = state.query;
    showResults(place?.results);
  }
  reveal(subject);
  focusDetail();
  if (place) restoreSidebarAndFocus(place);
  if (state) byId("lists").scrollTop = state.listsTop;
  byId("detail").scrollTop = state?.detailTop ?? 0;
  saveState();
}

/** @param {MouseEvent} event */
function onClick(event) {
  const anchor = /** @type {Element} */ (event.target).closest("a");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  // Safari gives a link no focus on a click. Enter in the search box clicks too, and Back should return to the box.
  if (event.isTrusted) anchor.focus({ preventScroll: true });
  if (anchor.hash !== location.hash) return saveState();
  event.preventDefault();
  focusDetail();
}

function startNavigation() {
  history.scrollRestoration = "manual";
  // Browsers limit how often the state may be replaced.
  let timer = 0;
  const saveSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(saveState, 400);
  };
  addEventListener("scroll", saveSoon, true);
  addEventListener("focusin", ({ target }) => (lastFocused = /** @type {HTMLElement} */ (target)));
  addEventListener("click", onClick);
  addEventListener("popstate", () => {
    rememberPlace();
    arrive();
  });
  searchBox.addEventListener("input", () => {
    showResults();
    setBrowsing(true);
    reveal(chosen());
    if (!byId("results").hidden) byId("lists").scrollTop = 0;
    saveSoon();
  });
  arrive();
}
