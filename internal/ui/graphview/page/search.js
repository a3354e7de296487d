/* exported search, wordsOf, reasonsFor */
/* global data, topics, titleOf, weight, findingsOf, callsOf, distinct */

/**
 * @typedef {[label: string, text: string]} Field
 * @typedef {{subject: Subject, score: number}} Match
 */

/** @param {string} query */
function wordsOf(query) {
  return query.toLowerCase().split(/\s+/).filter(Boolean);
}

/**
 * @param {Owner} owner
 * @returns {Field[]}
 */
function ownerFields({ tool, role, name, type, position, claims }) {
  return [
    ["role", role],
    [tool === "ansible" ? "task" : "address", name],
    ["source", position.path],
    [tool === "ansible" ? "task's module" : "type", type],
    ...callsOf(claims).map((call) => /** @type {Field} */ (["called in", call.position.path])),
  ];
}

/**
 * Returns the texts by which a subject is found, the most telling first.
 * @param {Subject} subject
 * @returns {Field[]}
 */
function fieldsOf(subject) {
  /** @type {(label: string, texts: string[]) => Field[]} */
  const each = (label, texts) => distinct(texts).map((text) => [label, text]);
  if (!("noun" in subject)) return [["name", subject.name], ...subject.owners.flatMap(ownerFields)];
  const { noun, name, id, runs } = subject;
  return [
    ["name", name],
    ["kind", noun],
    ["folder", id],
    ...each("called as", noun === "module" ? data.calls.filter((call) => call.module === id).map((call) => call.address) : []),
    ...each("in group", noun === "host" ? runs.flatMap((run) => run.groups) : []),
  ];
}

/** @type {{subject: Subject, name: string, wholes: string[], all: string}[] | undefined} */
let searchable;

/**
 * Returns the subjects that hold every word, the best first: whole names, then parts of names, and conflicts among equals.
 * @param {string[]} words
 * @returns {Match[]}
 */
function search(words) {
  searchable ??= [...topics, ...data.resources].map((subject) => {
    const fields = fieldsOf(subject);
    const addresses = fields.filter(([label]) => label === "called as").map(([, text]) => text);
    const wholes = [subject.name, titleOf(subject), ...addresses].map((text) => text.toLowerCase());
    return { subject, name: subject.name.toLowerCase(), wholes, all: distinct(fields.map(([, text]) => text)).join("\n").toLowerCase() };
  });
  const whole = words.join(" ");
  return searchable
    .filter(({ all }) => words.every((word) => all.includes(word)))
    .map(({ subject, name, wholes }) => {
      const isLastPart = name.endsWith(`/${whole}`) || name.endsWith(`:${whole}`);
      const fit = wholes.includes(whole) ? 300 : isLastPart ? 200 : words.every((word) => name.includes(word)) ? 100 : 0;
      return { subject, score: fit + ("noun" in subject ? 50 : weight(findingsOf(subject)[0])) };
    })
    .sort((a, b) => b.score - a.score);
}

/**
 * Returns one field that holds all the words, or else the first that holds each.
 * @param {Subject} subject
 * @param {string[]} words
 */
function reasonsFor(subject, words) {
  const fields = fieldsOf(subject);
  const holdsAll = fields.find(([, text]) => words.every((word) => text.toLowerCase().includes(word)));
  return holdsAll ? [holdsAll] : distinct(words.flatMap((word) => fields.filter(([, text]) => text.toLowerCase().includes(word)).slice(0, 1)));
}
