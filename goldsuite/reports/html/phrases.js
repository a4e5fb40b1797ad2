// A tree of phrases: the words in a row, and each label over the words that it spans.

const PHRASE = { row: 24, gap: 12, label: 11, word: 13 }; // Pixels.

// Nodes come as they are written in brackets. Each gets its children, its level and its centre.
function placePhrases(rows, words, isGolden) {
  const nodes = [];
  const above = [];
  let width = 0;
  for (const [label, word, depth, marks] of rows) {
    const tone = marks.length ? (isGolden ? "wanted" : "wrong") : "";
    const text = (tone ? SIGNS[tone] : "") + words[label];
    const node = { text, word: words[word], marks, tone, children: [], level: 0 };
    above[depth - 1]?.children.push(node);
    above[depth] = node;
    nodes.push(node);
  }
  for (const node of nodes.filter(({ children }) => !children.length)) {
    // Room for a usual tag and its sign, so that the words of two versions stand in columns.
    const sizes = [textWidth(node.word, PHRASE.word), textWidth(node.text, PHRASE.label), 38];
    const own = Math.max(...sizes) + PHRASE.gap;
    node.x = width + own / 2;
    width += own;
  }
  for (const node of nodes.filter(({ children }) => children.length).reverse()) {
    node.x = (node.children[0].x + node.children.at(-1).x) / 2;
    node.level = 1 + Math.max(...node.children.map(({ level }) => level));
  }
  return { nodes, width };
}

function drawPhrases(figure, words, isGolden, direction) {
  const { nodes, width } = placePhrases(figure.phrases, words, isGolden);
  const top = nodes[0].level;
  const x = (node) => (direction === "rtl" ? width - node.x : node.x);
  const y = (node) => (top - node.level) * PHRASE.row + 13;
  const branches = (node) => {
    const { children } = node;
    const bar = y(node) + 7;
    const reach = (child) => y(child) + (child.text ? -11 : 4);
    const stems = children.map((child) => `M${x(child)} ${bar}V${reach(child)}`);
    return `M${x(node)} ${bar}v-4M${x(children[0])} ${bar}H${x(children.at(-1))}${stems.join("")}`;
  };
  const drawn = (node) => svg("g", { class: `phrase ${node.tone} ${node.tone && "label"}` },
    node.tone && svg("title", {}, node.marks.join(", ")),
    node.children.length > 0 && svg("path", { d: branches(node) }),
    svg("text", { class: node.word ? "tag" : "", x: x(node), y: y(node) }, node.text),
    node.word && svg("text", { class: "form", x: x(node), y: y(node) + 17 }, node.word));
  const margin = 24; // A long label may reach past the first word, or the last.
  const size = { width: width + 2 * margin, height: top * PHRASE.row + 38 };
  const viewBox = `${-margin} 0 ${size.width} ${size.height}`;
  return svg("svg", { class: "tree phrases", viewBox, ...size }, nodes.map(drawn));
}
