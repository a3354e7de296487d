/* exported anchors, subjectAt, decoded, overviewAnchor, rolesByName */
/* global data, topics, addTo */

const overviewAnchor = "#overview";

/** @type {Map<Subject, string>} */
const anchors = new Map();
/** @type {Map<string, Subject>} */
const byAnchor = new Map();
/** @type {Map<string, Subject>} */
const byDecodedAnchor = new Map();

/**
 * Leaves as it stands what is no valid escape.
 * @param {string} text
 */
function decoded(text) {
  return text.replace(/(%[\da-f]{2})+/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes);
    } catch {
      return escapes;
    }
  });
}

/**
 * An anchor is the name, so that a link outlives the page. Unknown and hidden names may repeat. A subject's last anchor is
 * the one that the page links to.
 * @param {Subject} subject
 * @param {string} kind
 * @param {string} name
 */
function addAnchor(subject, kind, name) {
  const plain = `#${kind}=${encodeURIComponent(name).replaceAll("%2F", "/").replaceAll("%3A", ":")}`;
  let anchor = plain;
  for (let n = 2; byAnchor.has(anchor); n++) anchor = `${plain}&${n}`;
  anchors.set(subject, anchor);
  byAnchor.set(anchor, subject);
  byDecodedAnchor.set(decoded(anchor), subject);
}

/** @type {Map<string, Topic[]>} */
const rolesByName = new Map();
for (const resource of data.resources) addAnchor(resource, "r", resource.name);
for (const topic of topics) {
  addAnchor(topic, topic.noun, topic.id);
  if (topic.noun === "role") addTo(rolesByName, topic.name, topic);
}
for (const [name, [role, namesake]] of rolesByName) {
  if (role && !namesake && !byDecodedAnchor.has(`#role=${name}`)) addAnchor(role, "role", name);
}

/**
 * Whatever passes a link on may encode more of it, or less, or all of it a second time.
 * @param {string} hash
 */
function subjectAt(hash) {
  return byAnchor.get(hash) ?? byDecodedAnchor.get(decoded(hash)) ?? byDecodedAnchor.get(hash) ?? byDecodedAnchor.get(decoded(decoded(hash)));
}
