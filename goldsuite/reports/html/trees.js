// Dependency trees as arcs over words, stacked so that the same word stands in the same column.

const TREE = { level: 19, word: 14, label: 11, gap: 14, margin: 14, mostWords: 500 };
const WRONG_ARC = 1;
const WRONG_WORD = 2;
const SIGNS = { wrong: "✗ ", known: "≠ ", mended: "✓ ", wanted: "● ", "": "" };

function readTree({ tree: flat, tokens }, words) {
  const written = tokens.map(([first, stop, form]) => ({ first, stop, form: words[form] }));
  return Array.from({ length: flat.length / 6 }, (_, index) => {
    const [form, lexeme, features, relation, head, marks] = flat.slice(6 * index, 6 * index + 6);
    return {
      form: words[form],
      lexeme: words[lexeme],
      features: words[features],
      relation: words[relation],
      head,
      marks,
      token: written.find(({ first, stop }) => first <= index && index < stop),
      arc: marks & WRONG_ARC ? "wrong" : "",
      word: marks & WRONG_WORD ? "wrong" : "",
    };
  });
}

const sameWords = (one, other) =>
  one.length === other.length && one.every((node, index) => node.form === other[index].form);

// In a diff, what both versions get wrong alike steps back, so that what changed stands out.
function markChanges(before, after) {
  if (!sameWords(before, after)) return;
  before.forEach((old, index) => {
    const now = after[index];
    const alike = {
      arc: old.head === now.head && old.relation === now.relation,
      word: old.lexeme === now.lexeme && old.features === now.features,
    };
    for (const part of ["arc", "word"]) {
      if (old[part] && now[part] && alike[part]) old[part] = now[part] = "known";
      else if (old[part] && !now[part]) now[part] = "mended";
    }
  });
}

function markGolden(golden, outputs) {
  const aligned = outputs.every((nodes) => sameWords(golden, nodes));
  golden.forEach((node, index) => {
    for (const part of ["arc", "word"]) {
      const missed = aligned ? outputs.some((nodes) => nodes[index][part] === "wrong") : node[part];
      node[part] = missed ? "wanted" : "";
    }
  });
}

const arcLabel = (node) => SIGNS[node.arc] + (node.relation || (node.head ? "" : "root"));
const wordTag = (node) => SIGNS[node.word] + node.features.split(/[ |]/)[0];

// The centre of each word, leaving room for every label of every one of the trees.
function columns(trees) {
  const room = trees[0].map(() => []);
  const widths = trees[0].map(() => 0);
  for (const nodes of trees) {
    nodes.forEach((node, index) => {
      const label = textWidth(arcLabel(node), TREE.label);
      const own = [textWidth(node.form, TREE.word), textWidth(wordTag(node), TREE.label)];
      widths[index] = Math.max(widths[index], ...own, node.head ? 0 : label);
      const ends = [index, node.head - 1].sort((a, b) => a - b);
      if (node.head > 0 && ends[0] !== ends[1]) room[ends[1]]?.push([ends[0], label + 26]);
    });
  }
  const centres = [];
  widths.forEach((width, index) => {
    const left = index ? centres[index - 1] + widths[index - 1] / 2 + TREE.gap : TREE.margin;
    const needed = room[index].map(([from, length]) => centres[from] + length);
    centres.push(Math.max(left + width / 2, ...needed));
  });
  return { centres, width: centres.at(-1) + widths.at(-1) / 2 + TREE.margin };
}

// Each arc lies one level above the shorter ones beneath it.
function levels(nodes) {
  const gaps = Array(nodes.length + 1).fill(0);
  const length = (index) => (nodes[index].head ? Math.abs(nodes[index].head - 1 - index) : 1e9);
  const found = [];
  for (const index of [...nodes.keys()].sort((a, b) => length(a) - length(b))) {
    const { head } = nodes[index];
    if (head < 0 || head > nodes.length) continue;
    const loose = head === 0 || head === index + 1;
    const [from, to] = loose
      ? [index, index + 2]
      : [Math.min(index + 1, head), Math.max(index + 1, head)];
    found[index] = 1 + Math.max(...gaps.slice(from, to));
    if (!loose) gaps.fill(found[index], from, to);
  }
  return found;
}

function drawArc(node, x, headX, base, top) {
  const way = Math.sign(x - headX);
  const start = headX + 5 * way;
  const path = way
    ? `M${start} ${base}V${top + 7}q0 -7 ${7 * way} -7H${x - 7 * way}q${7 * way} 0 ${7 * way} 7`
    : `M${x} ${top}`;
  const label = arcLabel(node) + (node.head && !way ? " ↺" : "");
  const [middle, width] = [(start + x) / 2, textWidth(label, TREE.label) + 4];
  const kind = `arc ${node.arc} ${node.focus === "arc" ? "focus" : ""}`;
  return [
    svg("g", { class: kind },
      node.focus === "arc" && svg("path", { d: `${path}V${base - 4}`, class: "halo" }),
      svg("path", { d: `${path}V${base - 4}` }),
      svg("polygon", { points: `${x - 3.5},${base - 6} ${x + 3.5},${base - 6} ${x},${base + 1}` })),
    svg("g", { class: `${kind} label` },
      svg("rect", { x: middle - width / 2, y: top - 7, width, height: 14, rx: 4 }),
      svg("text", { x: middle, y: top + 4 }, label)),
  ];
}

// A bracket under the words that one token stands for, with the token's own form.
function drawToken(token, nodes, across, y) {
  const places = [...nodes.keys()].filter((index) => nodes[index].token === token).map(across);
  const [left, right] = [Math.min(...places) - 10, Math.max(...places) + 10];
  return svg("g", { class: "token" },
    svg("title", {}, "A multiword token"),
    svg("path", { d: `M${left} ${y}v4H${right}v-4` }),
    svg("text", { x: (left + right) / 2, y: y + 16 }, token.form));
}

function drawTree(nodes, { centres, width }, direction) {
  const across = (index) => (direction === "rtl" ? width - centres[index] : centres[index]);
  const heights = levels(nodes);
  const base = Math.max(0, ...heights.filter(Boolean)) * TREE.level + 10;
  const arcs = heights.flatMap((level, index) => {
    const head = nodes[index].head ? nodes[index].head - 1 : index;
    return [drawArc(nodes[index], across(index), across(head), base, base - level * TREE.level)];
  });
  const words = nodes.map((node, index) =>
    svg("g", { class: `word ${node.word} ${node.focus ? "focus" : ""}` },
      svg("title", {}, `${node.lexeme}\n${node.features}`),
      svg("text", { x: across(index), y: base + 16, direction }, node.form),
      svg("text", { x: across(index), y: base + 30, class: "tag" }, wordTag(node))));
  const tokens = [...new Set(nodes.map((node) => node.token).filter(Boolean))];
  const height = base + (tokens.length ? 54 : 36);
  return svg("svg", { class: "tree", width, height, role: "img", "aria-label": "A tree" },
    arcs.map(([line]) => line), arcs.map(([, text]) => text), words,
    tokens.map((token) => drawToken(token, nodes, across, base + 34)));
}

// The trees of a case, marked. The first figure is the golden.
function readTrees(figures, words, inQuestion) {
  const trees = figures.map((figure) => figure?.tree && readTree(figure, words));
  const [golden, ...outputs] = trees;
  if (outputs.length === 2 && outputs.every(Boolean)) markChanges(...outputs);
  if (golden) markGolden(golden, outputs.filter(Boolean));
  trees.forEach((nodes, column) => {
    for (const fault of nodes ? inQuestion : []) {
      for (const place of placesIn(trees, column, [fault])) {
        nodes[place].focus = fault.rows.some((row) => row.startsWith("label|")) ? "arc" : "word";
      }
    }
  });
  return trees;
}

const alikeTo = (nodes, trees) => trees.filter((other) => other && sameWords(nodes, other));

// Long trees, folded to the faults; where none is given, to whatever is marked.
function foldTrees(trees, faults) {
  const placesOf = (nodes) => faults.length
    ? placesIn(trees, trees.indexOf(nodes), faults)
    : [...nodes.keys()].filter((index) => nodes[index].marks);
  return trees.map((nodes) => {
    if (!nodes || !isLong(nodes)) return nodes;
    const alike = alikeTo(nodes, trees);
    const places = new Set(alike.flatMap(placesOf));
    return places.size ? foldedTree(nodes, wordsToKeep(alike, places)) : nodes;
  });
}

function drawTrees(trees, direction) {
  return trees.map((nodes) => {
    if (!nodes) return null;
    if (nodes.length > TREE.mostWords) {
      return el("p", { class: "faint" }, `${counted(nodes.length, "word")} are too many to draw.`);
    }
    return drawTree(nodes, columns(alikeTo(nodes, trees)), direction);
  });
}
