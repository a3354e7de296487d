/* exported el, byId, counted, breakable, place, link, listed, fact, section, paged, folded */
/* global anchors, titleOf */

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

/**
 * Lets a long path break at its slashes.
 * @param {string} text
 */
function breakable(text) {
  return text.split(/(?<=.\/)/).flatMap((part) => [part, el("wbr", "")]);
}

/** @param {Position} position */
function place({ path, line }) {
  return el("code", "place", ...breakable(`${path}:${line}`));
}

/**
 * @param {Subject} subject
 * @param {string} className
 * @param {(Node | string | false | undefined)[]} children
 */
function link(subject, className, ...children) {
  const anchor = el("a", className, ...children);
  anchor.href = anchors.get(subject) ?? "";
  anchor.title = titleOf(subject);
  return anchor;
}

/**
 * @param {string[]} names
 * @param {number} limit
 */
function listed(names, limit) {
  return names.slice(0, limit).join(", ") + (names.length > limit ? ` and ${(names.length - limit).toLocaleString("en")} more` : "");
}

/**
 * Returns an entry of a description list, or nothing for an empty value.
 * @param {string} term
 * @param {Node | string | false | undefined} value
 */
function fact(term, value) {
  return value ? [el("dt", "", term), el("dd", "", value)] : [];
}

/**
 * @param {string} title
 * @param {number} count
 * @param {Node} content
 */
function section(title, count, content) {
  return el("section", "", el("h2", "", title, el("span", "count", count.toLocaleString("en"))), content);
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
    more.onclick = () => {
      const rest = paged(items.slice(size), draw);
      const first = /** @type {HTMLElement} */ (rest.querySelector(rest.firstElementChild?.matches("details") ? "summary" : "*"));
      more.replaceWith(rest);
      // The focus would go with the button.
      if (first.tabIndex < 0) first.tabIndex = -1;
      first.focus();
    };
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
