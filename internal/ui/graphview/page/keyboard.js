/* exported searchBox, focusDetail, setBrowsing, isBrowsing, listenToKeys */
/* global byId */

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));

/** @type {HTMLElement} where the focus last was in the sidebar */
let lastStop = searchBox;

/**
 * A narrow window shows the lists only while they are in use.
 * @param {boolean} isOn
 */
function setBrowsing(isOn) {
  document.body.classList.toggle("browsing", isOn);
  byId("toggle").ariaExpanded = String(isOn);
}

function isBrowsing() {
  return document.body.classList.contains("browsing");
}

function focusDetail() {
  setBrowsing(false);
  byId("detail").querySelector("h1")?.focus({ preventScroll: true });
}

function focusSidebar() {
  setBrowsing(true);
  (lastStop.checkVisibility() ? lastStop : searchBox).focus();
}

/**
 * @param {Element} from
 * @param {number} step
 */
function moveInSidebar(from, step) {
  const stops = /** @type {HTMLElement[]} */ ([searchBox, ...byId("lists").querySelectorAll("a, summary, button")]);
  const visible = stops.filter((stop) => stop.checkVisibility());
  visible[visible.findIndex((stop) => stop === from) + step]?.focus();
}

/**
 * Returns what a key does where the focus is, if the page handles it. For Tab the lists are one stop.
 * @param {KeyboardEvent} event
 * @param {Element} focused
 * @returns {(() => void) | false}
 */
function actionOf({ key, shiftKey }, focused) {
  const [inSearch, inLists] = [focused === searchBox, byId("lists").contains(focused)];
  const fold = inLists && focused.matches("summary") && focused.closest("details");
  switch (key) {
    case "/":
      return !inSearch && (() => (searchBox.focus(), searchBox.select()));
    case "Enter":
      return inSearch && (() => (searchBox.value.trim() ? byId("results").querySelector("a")?.click() : focusDetail()));
    case "Escape":
      return inSearch ? searchBox.value === "" && focusDetail : inLists ? focusDetail : focusSidebar;
    case "Tab":
      return inLists ? (shiftKey ? () => searchBox.focus() : focusDetail) : shiftKey && focused.matches("h1") && focusSidebar;
    case "ArrowDown":
    case "ArrowUp":
      return (inSearch || inLists) && (() => moveInSidebar(focused, key === "ArrowDown" ? 1 : -1));
    case "ArrowRight":
    case "ArrowLeft":
      return fold ? () => (fold.open = key === "ArrowRight") : false;
  }
  return false;
}

function listenToKeys() {
  addEventListener("keydown", (event) => {
    // Some layouts type the slash with AltGr, which Windows reports as Ctrl and Alt.
    const isShortcut = event.metaKey || event.ctrlKey !== event.altKey;
    const action = !isShortcut && !event.isComposing && actionOf(event, document.activeElement ?? document.body);
    if (!action) return;
    event.preventDefault();
    action();
  });
  for (const part of [searchBox, byId("lists")]) {
    part.addEventListener("focusin", ({ target }) => {
      lastStop = /** @type {HTMLElement} */ (target);
      setBrowsing(true);
    });
  }
  byId("toggle").onclick = () => setBrowsing(!isBrowsing());
}
