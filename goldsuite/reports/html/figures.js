// The inside of a case: the golden, each version's output, and the spots where they differ.

// `read` gives a figure's parts, `fold` a smaller figure or null, and `compare` marks of its own.
const FIGURES = {
  tree: { read: readTree, fold: foldTree, draw: drawTree },
  phrases: { read: readPhrases, fold: foldPhrases, draw: drawPhrases },
  annotated: { read: readAnnotated, draw: drawAnnotated },
  listings: { read: readListings, fold: foldListings, compare: markMoves, draw: drawListings },
  plain: { read: readPlain, fold: foldPlain, draw: drawPlain },
  remark: { read: ({ text }) => ({ text }), draw: ({ text }) => el("p", { class: "remark" }, text) },
};

const ofKind = (kind, figures) => figures.filter((figure) => figure?.kind === kind);

// The golden and then each output, with their parts marked.
function markedFigures(item, words, faults) {
  const last = item.goldens.findLast(Boolean);
  const read = (packed) => {
    if (!packed) return null;
    const figure = { ...last, ...packed }; // An earlier golden has only what is its own.
    const { kind } = figure;
    const [reference] = ofKind(kind, [last, ...item.outputs, figure]);
    return { kind, ...FIGURES[kind].read(figure, words, reference) };
  };
  const [goldens, outputs] = [item.goldens.map(read), item.outputs.map(read)];
  markChanges(goldens, outputs);
  markPoints(goldens, outputs, faults);
  if (outputs.length === 2 && outputs[0] && ofKind(outputs[0].kind, outputs).length === 2) {
    FIGURES[outputs[0].kind].compare?.(...outputs);
  }
  return [goldens.findLast(Boolean), ...outputs];
}

function foldedFigures(figures, room) {
  return figures.map((figure) => {
    const smaller = figure && FIGURES[figure.kind].fold?.(figure, ofKind(figure.kind, figures), room);
    return smaller ? { kind: figure.kind, ...smaller } : figure;
  });
}

function drawPanels(item, suite, figures) {
  const direction = directionOf(item.text);
  const titles = suite.versions.map((version, index) => {
    const role = suite.isDiff ? ["old", "new"][index] : null;
    const penalty = item.penalties[index];
    const note = suite.words[item.outputs[index]?.note];
    return [
      el("strong", {}, role ?? version),
      role && el("bdi", {}, version),
      penalty != null && el("span", {}, `penalty ${points(penalty, suite)}`),
      note && el("em", {}, note),
    ];
  });
  titles.unshift(el("strong", {}, "golden"));
  const lists = ofKind("listings", figures);
  const panels = el("div", { class: lists.length ? "panels beside" : "panels" }, figures.map((figure, index) =>
    figure && el("figure", {},
      el("figcaption", {}, titles[index]),
      el("div", { class: "frame", dir: ["tree", "phrases"].includes(figure.kind) ? direction : "ltr" },
        FIGURES[figure.kind].draw(figure, ofKind(figure.kind, figures), direction)))));
  panels.style.setProperty("--rows", 1 + Math.max(rowsOf(lists).length, 1));
  return panels;
}

function drawSpots(item, suite) {
  if (!item.spots.length) return null;
  const shown = [...suite.versions.keys()].filter((index) => item.outputs[index]);
  const names = shown.map((index) => (suite.isDiff ? ["old", "new"] : suite.versions)[index]);
  const cell = (word, tone) => el("td", { class: tone }, el("bdi", {}, suite.words[word]));
  const isKnown = ([, , , ...tests]) => tests.length > 1 && new Set(tests).size === 1;
  const row = (spot) => {
    const [at, gold, kinds, ...tests] = spot;
    const agrees = (index) => item.outputs[shown[index]].kind === "remark"
      ? el("td", { class: "faint" }, "–")
      : el("td", { class: "good" }, "✓");
    return el("tr", { class: isKnown(spot) ? "known" : "" }, cell(at, "strong"), cell(gold),
      tests.map((test, index) => (test === null ? agrees(index) : cell(test, "bad"))),
      cell(kinds, "faint"));
  };
  const headers = ["at", item.goldens.some(Boolean) ? "golden" : "expected", ...names, "kind"];
  return el("div", { class: "scroll tall" }, el("table", { class: "spots" },
    el("thead", {}, el("tr", {}, headers.map((name) => el("th", {}, name)))),
    el("tbody", {}, [...item.spots].sort((a, b) => isKnown(a) - isKnown(b)).map(row))));
}

// The faults that the chosen rows of the breakdowns count, and all of them.
function faultsOf(item, words, filters) {
  const all = item.faults.map(([version, place, testPlace, ...keys], number) => {
    const rows = keys.map((key) => words[key]);
    const kind = rows.find((row) => row.startsWith("kind|"))?.slice("kind|".length);
    return { number, version, place, testPlace, rows, kind };
  });
  const chosen = filters.map((key) => key.slice(0, key.lastIndexOf("|")));
  const inQuestion = all.filter(({ rows }) => rows.some((row) => chosen.includes(row)));
  return { all, inQuestion };
}

// `room` is the width of the list, in pixels.
function drawCase(item, suite, filters, room, isWhole = false) {
  const whole = markedFigures(item, suite.words, faultsOf(item, suite.words, filters));
  const folded = foldedFigures(whole, room);
  const panels = drawPanels(item, suite, isWhole ? whole : folded);
  const key = Object.entries(TONES)
    .filter(([tone]) => panels.querySelector(`.${tone}`))
    .map(([tone, { sign, meaning }]) => el("span", { class: tone }, sign + meaning));
  const canFold = folded.some((figure, column) => figure !== whole[column]);
  const all = panels.querySelector(".tree") ? "Show the whole sentence" : "Show everything";
  const fold = el("button", { class: "chip fold" }, isWhole ? "Fold to what differs" : all);
  const inside = el("div", { class: "inside" },
    panels, el("p", { class: "key" }, canFold && fold, key), drawSpots(item, suite), drawOffer(item));
  fold.addEventListener("click", () => {
    const other = drawCase(item, suite, filters, room, !isWhole);
    inside.replaceWith(other);
    other.querySelector(".fold").focus({ preventScroll: true });
    scrollToDifference(other);
  });
  return inside;
}

// In a wide figure the difference may lie far off the screen. Figures of one width move together.
function scrollToDifference(inside) {
  const frames = [...inside.querySelectorAll(".frame")];
  const asWide = (frame) => frames.filter((other) => other.scrollWidth === frame.scrollWidth);
  for (const frame of frames) {
    const spot = [".focus", ".crux.wrong", ".crux.wanted", ".crux.mended", ".crux"]
      .map((kind) => frame.querySelector(`.plain > ${kind}, ${kind} > text`))
      .find(Boolean);
    const [box, view] = [spot ?? frame, frame].map((element) => element.getBoundingClientRect());
    if (box.right > view.right || box.left < view.left) {
      const left = frame.scrollLeft + box.left - view.left - view.width / 3;
      for (const other of asWide(frame)) other.scrollLeft = left;
    }
    frame.addEventListener("scroll", () => {
      for (const other of asWide(frame)) other.scrollLeft = frame.scrollLeft;
    });
  }
}
