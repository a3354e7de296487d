/* exported drawResults */
/* global nouns, rolesByName, search, wordsOf, reasonsFor, addTo, el, section, paged, row */

/**
 * @param {string} text
 * @param {string[]} words
 */
function highlighted(text, words) {
  const pattern = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  const parts = text.split(new RegExp(`(${pattern})`, "i"));
  return el("span", "", ...parts.map((part, i) => (i % 2 === 1 ? el("mark", "", part) : part)));
}

/**
 * @param {Subject} subject
 * @param {string[]} words
 */
function drawMatch(subject, words) {
  const reasons = reasonsFor(subject, words).flatMap(([label, text], i) => [
    i > 0 && " · ",
    ...(label === "name" ? ["name matches"] : [`${label}: `, highlighted(text, words)]),
  ]);
  const hasNamesake = "noun" in subject && subject.noun === "role" && rolesByName.get(subject.name)?.length !== 1;
  return row(subject, el("span", "", highlighted(subject.name, words), hasNamesake && ` (${subject.id})`), el("span", "why", ...reasons));
}

/**
 * Returns a section for each kind of match. The one with the best match comes first.
 * @param {string} query
 */
function drawResults(query) {
  const words = wordsOf(query);
  /** @type {Map<string, Subject[]>} */
  const kinds = new Map();
  for (const { subject } of words.length > 0 ? search(words) : []) addTo(kinds, "noun" in subject ? nouns[subject.noun] : "Resources", subject);
  return [...kinds].map(([kind, found]) =>
    section(kind, found.length, paged(found, (subject) => drawMatch(subject, words), kind === "Resources" ? 30 : 6)),
  );
}
