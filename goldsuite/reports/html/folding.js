// Which words of a tree are in question, and folding a long tree down to them.

const FOLD = { wordWidth: 55, fewestWords: 7, mostForContext: 6, shortestRun: 2 };

// The place among `nodes` of the golden's word: the same form, amid most of the same neighbours.
function counterpart(golden, place, nodes) {
  const likeness = (index) =>
    [-2, -1, 1, 2].filter((step) => nodes[index + step]?.form === golden[place + step]?.form).length;
  const candidates = [...nodes.keys()].filter((index) => nodes[index].form === golden[place]?.form);
  const distance = (index) => Math.abs(index - place);
  return candidates.sort((a, b) => likeness(b) - likeness(a) || distance(a) - distance(b))[0];
}

// Where faults lie in one of a case's trees, of which the first is the golden.
function placesIn(trees, column, faults) {
  const places = faults.map(({ version, place, testPlace }) => {
    if (column === 0) return place;
    if (column === version + 1 && testPlace >= 0) return testPlace;
    return counterpart(trees[0] ?? [], place, trees[column]);
  });
  return places.filter((place) => trees[column][place]);
}

const isLong = (nodes) => nodes.length > Math.max(FOLD.fewestWords, innerWidth / FOLD.wordWidth);

// The words at `places`, their heads in any of the `alike` trees and, if they are few, neighbours.
function wordsToKeep(alike, places) {
  const steps = places.size > FOLD.mostForContext ? [0] : [-1, 0, 1];
  const kept = new Set([...places].flatMap((place) => [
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
function foldedTree(nodes, kept) {
  const runs = [];
  for (const index of nodes.keys()) {
    if (index && !kept.has(index) && !kept.has(index - 1)) runs.at(-1).push(index);
    else runs.push([index]);
  }
  const isFolded = (run) => run.length >= FOLD.shortestRun;
  const heads = new Map([[0, 0]]);
  runs.forEach((run, place) => isFolded(run) || heads.set(run[0] + 1, place + 1));
  return runs.map((run) => {
    if (!isFolded(run)) return { ...nodes[run[0]], head: heads.get(nodes[run[0]].head) ?? -1 };
    const lexeme = run.map((index) => nodes[index].form).join(" ");
    const features = `+${run.length}`;
    return { form: "…", lexeme, features, relation: "", head: -1, arc: "", word: "" };
  });
}
