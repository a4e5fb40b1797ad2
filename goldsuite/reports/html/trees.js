// Dependency trees as arcs over words, stacked so that the same word stands in the same column.

const TREE = { level: 19, word: 14, label: 11, gap: 14, margin: 14, mostWords: 500 };
const FOLD = { wordWidth: 55, fewestWords: 7, mostForContext: 6 };
const WRONG_ARC = 1;
const WRONG_WORD = 2;

const formsOf = ({ forms }, words) => forms.map((form) => words[form]);

// Each word has two parts: its arc, and the word itself.
function readTree(figure, words, reference) {
  const written = figure.tokens.map(([first, stop, form]) => ({ first, stop, form: words[form] }));
  const forms = formsOf(figure, words);
  const places = along(formsOf(reference, words), forms);
  const marks = new Map(figure.marks);
  const nodes = forms.map((form, index) => {
    const [lexeme, features, relation] =
      [figure.lexemes, figure.features, figure.relations].map((column) => words[column[index]]);
    const head = figure.heads[index] ?? -1;
    const arc = {
      key: `arc ${places[index].key}`,
      value: `${places[head - 1]?.key ?? `none ${head}`} ${relation}`,
      isFaulty: Boolean(marks.get(index) & WRONG_ARC),
      counts: (fault, place) => place === index && fault.rows.some((row) => row.startsWith("label|")),
    };
    const word = {
      key: `word ${places[index].key}`,
      value: `${lexeme} ${features}`,
      isFaulty: Boolean(marks.get(index) & WRONG_WORD),
      counts: (fault, place) => place === index,
    };
    const token = written.find(({ first, stop }) => first <= index && index < stop);
    return { form, lexeme, features, relation, head, token, arc, word };
  });
  return { nodes, parts: nodes.flatMap(({ arc, word }) => [arc, word]) };
}

const sameWords = (one, other) =>
  one.length === other.length && one.every((node, index) => node.form === other[index].form);

const alikeTo = (nodes, trees) => trees.filter((other) => sameWords(nodes, other));

// The words at `places`, their heads in any of the `alike` trees and, if they are few, neighbours.
function wordsToKeep(alike, places) {
  const steps = places.length > FOLD.mostForContext ? [0] : [-1, 0, 1];
  const kept = new Set(places.flatMap((place) => [
    ...steps.map((step) => place + step),
    ...alike.map((nodes) => nodes[place].head - 1),
  ]));
  for (const { first, stop } of alike.flatMap((nodes) => nodes.map((node) => node.token ?? {}))) {
    const words = Array.from({ length: stop - first }, (_, index) => first + index);
    if (words.some((word) => kept.has(word))) words.forEach((word) => kept.add(word));
  }
  return kept;
}

// Each run of other words becomes one node. Only arcs between the words that are left remain.
function foldTree({ nodes }, figures, room) {
  const places = [...nodes.keys()].filter((at) => nodes[at].arc.isPoint || nodes[at].word.isPoint);
  if (!places.length || nodes.length <= Math.max(FOLD.fewestWords, room / FOLD.wordWidth)) return null;
  const kept = wordsToKeep(alikeTo(nodes, figures.map((figure) => figure.nodes)), places);
  const runs = runsOf([...nodes.keys()], (index) => kept.has(index));
  if (runs.length === nodes.length) return null;
  const heads = new Map([[0, 0]]);
  runs.forEach((run, place) => run.length > 1 || heads.set(run[0] + 1, place + 1));
  return {
    nodes: runs.map((run) => {
      if (run.length === 1) return { ...nodes[run[0]], head: heads.get(nodes[run[0]].head) ?? -1 };
      const lexeme = run.map((index) => nodes[index].form).join(" ");
      const features = `+${run.length}`;
      return { form: "…", lexeme, features, relation: "", head: -1, arc: {}, word: {} };
    }),
  };
}

const arcLabel = (node) => signOf(node.arc) + (node.relation || (node.head ? "" : "root"));
const wordTag = (node) => signOf(node.word) + node.features.split(/[ |]/)[0];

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
  const kind = `arc ${classOf(node.arc)}`;
  return [
    svg("g", { class: kind },
      node.arc.isFocus === true && svg("path", { d: `${path}V${base - 4}`, class: "halo" }),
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

function drawTree({ nodes }, figures, direction) {
  if (nodes.length > TREE.mostWords) {
    return el("p", { class: "faint" }, `${counted(nodes.length, "word")} are too many to draw.`);
  }
  const { centres, width } = columns(alikeTo(nodes, figures.map((figure) => figure.nodes)));
  const across = (index) => (direction === "rtl" ? width - centres[index] : centres[index]);
  const heights = levels(nodes);
  const base = Math.max(0, ...heights.filter(Boolean)) * TREE.level + 10;
  const arcs = heights.flatMap((level, index) => {
    const head = nodes[index].head ? nodes[index].head - 1 : index;
    return [drawArc(nodes[index], across(index), across(head), base, base - level * TREE.level)];
  });
  const words = nodes.map((node, index) =>
    svg("g", { class: `word ${classOf(node.word)}` },
      svg("title", {}, `${node.lexeme}\n${node.features}`),
      svg("text", { x: across(index), y: base + 16, direction }, node.form),
      svg("text", { x: across(index), y: base + 30, class: "tag" }, wordTag(node))));
  const tokens = [...new Set(nodes.map((node) => node.token).filter(Boolean))];
  const height = base + (tokens.length ? 54 : 36);
  return svg("svg", { class: "tree", width, height, role: "img", "aria-label": "A tree" },
    arcs.map(([line]) => line), arcs.map(([, text]) => text), words,
    tokens.map((token) => drawToken(token, nodes, across, base + 34)));
}
