// A tree of phrases: the words in a row, and each label over the words that it spans.

const PHRASE = { row: 24, gap: 12, label: 11, word: 13, fewestToFold: 3 }; // Pixels, and words.

const leavesOf = ({ nodes }, words) => nodes.map(([, word]) => words[word]).filter(Boolean);
// Punctuation and empty elements do not tell two brackets apart.
const isSpoken = ({ label, word }) => label !== "-NONE-" && /[\p{L}\p{N}]/u.test(word);
const descendants = (node) => [node, ...node.children.flatMap(descendants)];

// Nodes come as they are written in brackets. Each is a part, known by its words and category.
function readPhrases(figure, words, reference) {
  const places = along(leavesOf(reference, words), leavesOf(figure, words)).values();
  const marks = new Map(figure.marks);
  const above = [];
  const parts = figure.nodes.map(([label, word, depth], index) => {
    const kinds = marks.get(index) ?? [];
    const node = {
      label: words[label],
      word: words[word],
      children: [],
      leaves: [],
      kinds,
      isFaulty: kinds.length > 0,
      counts: (fault, place) => place === index + figure.first,
    };
    above.length = depth;
    above.at(-1)?.children.push(node);
    above.push(node);
    if (node.word) {
      const leaf = { ...places.next().value, label: node.label, word: node.word };
      for (const holder of above) holder.leaves.push(leaf);
    }
    return node;
  });
  const unique = uniqueNames();
  for (const node of parts) {
    const spoken = node.leaves.some(isSpoken) ? node.leaves.filter(isSpoken) : node.leaves;
    node.value = node.label.split(/[-=]/)[0] || node.label;
    node.key = unique(`${spoken[0]?.key} ${spoken.at(-1)?.key} ${node.word ? "" : node.value}`);
    node.span = [spoken[0]?.position, spoken.at(-1)?.position];
  }
  return { root: parts[0], parts };
}

// Phrases that have no part in a change become a label over their first and last word.
function foldPhrases({ root, parts }, figures, room) {
  const spans = figures.flatMap((figure) => figure.parts.filter((p) => p.isPoint).map((p) => p.span));
  if (!spans.length || root.leaves.length <= Math.max(FOLD.fewestWords, room / FOLD.wordWidth)) {
    return null;
  }
  const touches = ({ span: [first, last] }, margin = 0) =>
    spans.flat().some((edge) => first - margin <= edge && edge <= last + margin);
  const holdsMore = ({ span: [first, last] }) =>
    spans.some(([from, to]) => from <= last && first <= to && (first < from || to < last));
  const closed = (node, leaves) => ({
    ...node,
    children: [],
    word: `${leaves[0].word} … ${leaves.at(-1).word}`,
    title: leaves.map(({ word }) => word).join(" "),
  });
  const folded = (node) => {
    const isOpen = holdsMore(node) || descendants(node).some((other) => other.isPoint);
    if (node.leaves.length < PHRASE.fewestToFold) return node;
    if (!isOpen) return closed(node, node.leaves);
    const isKept = (child) => child.isPoint || holdsMore(child) || touches(child, 1) ||
      descendants(child).some((other) => other.isPoint);
    const children = runsOf(node.children, isKept).flatMap((run) => {
      const leaves = run.flatMap((child) => child.leaves);
      const isShort = run.length === 1 || leaves.length < PHRASE.fewestToFold;
      return isShort ? run.map(folded) : closed({ label: `+${leaves.length}` }, leaves);
    });
    return { ...node, children };
  };
  // What lies above the lowest phrase that has every change well within it is left out.
  const holdsAll = (node) => !node.isPoint && holdsMore(node) &&
    spans.every(([from, to]) => node.span[0] <= from && to <= node.span[1]);
  let top = root;
  while (!top.isPoint && top.children.some(holdsAll)) top = top.children.find(holdsAll);
  const smaller = folded(top);
  return descendants(smaller).length < parts.length ? { root: smaller } : null;
}

// Each node's text, level and centre.
function placePhrases(root) {
  const placed = new Map();
  let width = 0;
  const place = (node) => {
    const text = signOf(node) + node.label;
    const below = node.children.map(place);
    if (below.length) {
      const level = 1 + Math.max(...below.map((child) => child.level));
      placed.set(node, { text, level, x: (below[0].x + below.at(-1).x) / 2 });
    } else {
      // Room for a usual tag and its sign, so that the words of two versions stand in columns.
      const sizes = [textWidth(node.word, PHRASE.word), textWidth(text, PHRASE.label), 38];
      const own = Math.max(...sizes) + PHRASE.gap;
      placed.set(node, { text, level: 0, x: width + own / 2 });
      width += own;
    }
    return placed.get(node);
  };
  place(root);
  return { placed, width };
}

function drawPhrases({ root }, figures, direction) {
  const { placed, width } = placePhrases(root);
  const top = placed.get(root).level;
  const x = (node) => (direction === "rtl" ? width - placed.get(node).x : placed.get(node).x);
  const y = (node) => (top - placed.get(node).level) * PHRASE.row + 13;
  const branches = (node) => {
    const { children } = node;
    const bar = y(node) + 7;
    const reach = (child) => y(child) + (placed.get(child).text ? -11 : 4);
    const stems = children.map((child) => `M${x(child)} ${bar}V${reach(child)}`);
    return `M${x(node)} ${bar}v-4M${x(children[0])} ${bar}H${x(children.at(-1))}${stems.join("")}`;
  };
  const drawn = (node) => svg("g", { class: `phrase ${classOf(node)}` },
    svg("title", {}, [node.title, ...(node.kinds ?? [])].filter(Boolean).join(", ")),
    node.children.length > 0 && svg("path", { d: branches(node) }),
    svg("text", { class: node.word ? "name tag" : "name", x: x(node), y: y(node) },
      placed.get(node).text),
    node.word && svg("text", { class: "form", x: x(node), y: y(node) + 17 }, node.word));
  const margin = 24; // A long label may reach past the first word, or the last.
  const size = { width: width + 2 * margin, height: top * PHRASE.row + 38 };
  const viewBox = `${-margin} 0 ${size.width} ${size.height}`;
  return svg("svg", { class: "tree phrases", viewBox, ...size }, descendants(root).map(drawn));
}
