/* exported el, byId, counted, place, link, paged, folded */
/* global anchors */

/**
 * Strings become text nodes, so that a name is never read as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string | false | undefined)[]} children
 */
function el(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {number} n
 * @param {string} noun
 */
function counted(n, noun) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

/** @param {Position} position */
function place({ path, line }) {
  return el("code", "place", `${path}:${line}`);
}

/**
 * @param {Resource} resource
 * @param {string} className
 * @param {(Node | string | false | undefined)[]} children
 */
function link(resource, className, ...children) {
  const anchor = el("a", className, ...children);
  anchor.href = anchors.get(resource) ?? "";
  anchor.title = resource.name;
  return anchor;
}

/**
 * Draws a long list a page at a time.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => Node} draw
 * @returns {DocumentFragment}
 */
function paged(items, draw, size = 200) {
  const fragment = new DocumentFragment();
  fragment.append(...items.slice(0, size).map((item) => draw(item)));
  if (items.length > size) {
    const more = el("button", "more", `Show more (${(items.length - size).toLocaleString("en")} left)`);
    more.onclick = () => more.replaceWith(paged(items.slice(size), draw));
    fragment.append(more);
  }
  return fragment;
}

/**
 * Returns a closed section that is drawn when it is first opened.
 * @param {HTMLElement} summary
 * @param {() => Node} draw
 */
function folded(summary, draw) {
  const details = el("details", "", summary);
  const fill = () => {
    if (details.children.length === 1) details.append(el("div", "inside", draw()));
  };
  details.ontoggle = fill;
  const open = () => {
    fill();
    details.open = true;
  };
  return { details, open };
}
