/* exported row, topicLinks, drawCall */
/* global findingsOf, topicNamed, titleOf, el, counted, breakable, place, link, paged */

/**
 * @param {Subject} subject
 * @param {Node | string} label
 * @param {Node | string} [below] a second line
 */
function row(subject, label = titleOf(subject), below) {
  const [worst] = "noun" in subject ? [] : findingsOf(subject);
  const owners = "noun" in subject ? 0 : subject.owners.length;
  const dot = el("span", `dot ${worst?.level ?? ""}`);
  if (worst) dot.title = `${worst.level} · ${worst.rule}`;
  const text = el("span", "text", el("span", "label", ...(typeof label === "string" ? breakable(label) : [label])), below && el("span", "below", below));
  return link(subject, "row", dot, text, owners > 1 && el("span", "count", counted(owners, "owner")));
}

/**
 * Returns links to those that have a view, or false if none has.
 * @param {Noun} noun
 * @param {string[]} ids
 */
function topicLinks(noun, ids) {
  const found = [...new Set(ids)].flatMap((id) => topicNamed(noun, id) ?? []);
  found.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  return found.length > 0 && el("div", "links", paged(found, (topic) => link(topic, "", topic.name), 12));
}

/** @param {Call} call */
function drawCall({ address, root, module, position }) {
  const [called, from] = [topicNamed("module", module), topicNamed("module", root)];
  const name = address || "Terragrunt unit";
  return el("div", "call", called ? link(called, "", name) : name, " at ", place(position), from && root !== "." && el("span", "quiet", " in root ", link(from, "", root)));
}
