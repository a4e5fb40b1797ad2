// How every figure shows a change. A figure is read into parts, and each part gets a tone here.
//
// A part has a `key`, which is the same in every figure of its case, a `value`, which is what this
// figure says there, and `isFaulty`. `counts(fault, place)` tells whether a fault lies on it.

const TONES = {
  wanted: { sign: "● ", meaning: "missed" },
  wrong: { sign: "✗ ", meaning: "wrong" },
  mended: { sign: "✓ ", meaning: "corrected" },
  known: { sign: "≠ ", meaning: "wrong in both" },
  focus: { sign: "", meaning: "counted by this filter" },
};
const MOST_TO_ALIGN = 4e6;

const signOf = (part) => TONES[part.tone]?.sign ?? "";
const classOf = ({ tone, isFocus, isPoint }) =>
  [tone, isFocus && "focus", isPoint && "crux"].filter(Boolean).join(" ");
const hasChanged = (part) => Boolean(part.tone) && part.tone !== "known";

// For each of `items`, its place in `reference`, or -1: their longest common subsequence.
function aligned(reference, items) {
  const places = items.map(() => -1);
  let [first, stop, ownStop] = [0, reference.length, items.length];
  for (; first < stop && first < ownStop && reference[first] === items[first]; first++) {
    places[first] = first;
  }
  while (stop > first && ownStop > first && reference[stop - 1] === items[ownStop - 1]) {
    places[--ownStop] = --stop;
  }
  const [height, width] = [stop - first, ownStop - first];
  if (height * width > MOST_TO_ALIGN) return places;
  const common = Array.from({ length: height + 1 }, () => new Uint16Array(width + 1));
  const match = (row, column) => reference[first + row] === items[first + column];
  for (let row = height - 1; row >= 0; row--) {
    for (let column = width - 1; column >= 0; column--) {
      common[row][column] = match(row, column)
        ? common[row + 1][column + 1] + 1
        : Math.max(common[row + 1][column], common[row][column + 1]);
    }
  }
  for (let [row, column] = [0, 0]; row < height && column < width;) {
    if (match(row, column)) places[first + column++] = first + row++;
    else if (common[row + 1][column] >= common[row][column + 1]) row++;
    else column++;
  }
  return places;
}

// Gives each name as it is at first, and then with a count.
function uniqueNames() {
  const seen = new Map();
  return (name) => {
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return `${name} #${seen.get(name)}`;
  };
}

// Each word's key and position along the golden's words, however a system cut them.
function along(reference, items) {
  const unique = uniqueNames();
  let before = -1;
  return aligned(reference, items).map((place, index) => {
    if (place < 0) return { key: unique(`${before}+${items[index]}`), position: before + 0.5 };
    before = place;
    return { key: String(place), position: place };
  });
}

const faultyIn = (figure) =>
  new Map((figure?.parts ?? []).filter((part) => part.isFaulty).map((part) => [part.key, part]));

// `goldens` has the golden as each version missed it. The last of them is the one that is drawn.
function markChanges(goldens, outputs) {
  const [missed, wrong] = [goldens.map(faultyIn), outputs.map(faultyIn)];
  const isPair = outputs.length === 2 && outputs.every((figure) => figure?.parts);
  const isKnown = (key) =>
    isPair && wrong.every((own) => own.has(key)) &&
    wrong[0].get(key).value === wrong[1].get(key).value;
  for (const part of wrong.flatMap((own) => [...own.values()])) {
    part.tone = isKnown(part.key) ? "known" : "wrong";
  }
  for (const part of isPair ? outputs[1].parts : []) {
    const wasMissed = missed[0].has(part.key) && !missed[1].has(part.key);
    if (!part.isFaulty && (wrong[0].has(part.key) || wasMissed)) part.tone = "mended";
  }
  // Where a fault marked nothing in the golden, what a flawless version says anew has mended it.
  if (isPair && wrong[0].size && !outputs[1].parts.some((part) => part.tone)) {
    const before = new Set(outputs[0].parts.map((part) => part.key));
    for (const part of missed[1].size ? [] : outputs[1].parts) {
      if (!before.has(part.key)) part.tone = "mended";
    }
  }
  for (const part of goldens.findLast(Boolean)?.parts ?? []) {
    const { key } = part;
    if (isKnown(key) || !missed.some((own) => own.has(key))) continue;
    const isLackingInBoth =
      isPair && missed.every((own) => own.has(key)) && !wrong.some((own) => own.has(key));
    part.tone = isLackingInBoth ? "known" : "wanted";
  }
}

// The keys of the parts on which some faults lie.
function keysOf(faults, goldens, outputs) {
  const lying = (figure, fault, place) =>
    (figure?.parts ?? []).filter((part) => part.counts(fault, place)).map((part) => part.key);
  return new Set(faults.flatMap((fault) => [
    ...lying(goldens[fault.version], fault, fault.place),
    ...lying(outputs[fault.version], fault, fault.testPlace),
  ]));
}

// Sets `isFocus` on what the filters count, and `isPoint` on what a folded figure must keep.
function markPoints(goldens, outputs, { all, inQuestion }) {
  const parts = [goldens.findLast(Boolean), ...outputs].flatMap((figure) => figure?.parts ?? []);
  const keys = (test) => new Set(parts.filter(test).map((part) => part.key));
  const focus = keysOf(inQuestion, goldens, outputs);
  const changed = new Set([...keys(hasChanged), ...keysOf(all, goldens, outputs)]);
  const points = [focus, changed, keys((part) => part.tone)].find(({ size }) => size) ?? focus;
  for (const part of parts) {
    part.isFocus = focus.has(part.key);
    part.isPoint = points.has(part.key);
  }
}

// Items in runs: each one that is kept alone, and those between them together.
function runsOf(items, isKept) {
  const runs = [];
  items.forEach((item, index) => {
    if (index && !isKept(item, index) && !isKept(items[index - 1], index - 1)) runs.at(-1).push(item);
    else runs.push([item]);
  });
  return runs;
}
