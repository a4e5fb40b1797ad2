// The inside of a case: the golden, each version's output, and the spots where they differ.

const KEY = {
  wanted: "● missed",
  wrong: "✗ wrong",
  mended: "✓ corrected",
  known: "≠ as wrong as before",
  focus: "what the filter is about",
};

// Spans that overlap go on lines of their own.
function layers(spans) {
  const found = [[]];
  for (const span of spans) {
    const free = found.find((layer) => !layer.length || layer.at(-1)[1] <= span[0]);
    if (free) free.push(span);
    else found.push([span]);
  }
  return found;
}

function drawAnnotated(figure, words, isGolden) {
  const text = words[figure.annotated];
  const characters = Array.from(text); // Offsets count code points.
  const cut = (start, end) => characters.slice(start, end).join("");
  const fault = isGolden ? "wanted" : "wrong";
  const named = (marks, label) => (marks.length ? SIGNS[fault] : "") + words[label];
  const lines = layers(figure.spans).map((spans) => {
    const pieces = spans.map(([start, end, label, marks], index) => [
      cut(index ? spans[index - 1][1] : 0, start),
      el("mark", { class: marks.length ? fault : "", title: marks.join(", ") },
        cut(start, end), el("small", { dir: "auto" }, named(marks, label))),
    ]);
    return el("p", { dir: directionOf(text) }, pieces, cut(spans.at(-1)?.[1] ?? 0));
  });
  const label = named(figure.marks, figure.label);
  return el("div", { class: "annotated" },
    el("div", {}, lines),
    label && el("bdi", { class: `whole ${figure.marks.length ? fault : ""}` }, label),
    figure.confidence != null && el("span", { class: "faint" }, figure.confidence.toFixed(2)));
}

function drawListings(figure, words) {
  const entry = ([text, detail, marks]) =>
    el("li", { class: marks.length ? "wrong" : "" },
      el("bdi", {}, words[text]), " ", el("bdi", { class: "faint" }, words[detail]),
      marks.length > 0 && el("small", {}, SIGNS.wrong + marks.join(", ")));
  return el("div", { class: "listings" }, figure.listings.map(([title, note, entries]) =>
    el("section", {},
      el("h4", { dir: "auto" }, words[title]),
      entries.length ? el("ol", {}, entries.map(entry)) : el("p", { class: "faint" }, "(nothing)"),
      words[note] && el("code", {}, words[note]))));
}

function drawPlain(figure, isGolden) {
  const characters = Array.from(figure.plain);
  const cut = (start, end) => characters.slice(start, end).join("");
  const pieces = figure.marks.map(([start, end], index) => [
    cut(index ? figure.marks[index - 1][1] : 0, start),
    el("mark", { class: isGolden ? "wanted" : "wrong" }, cut(start, end)),
  ]);
  return el("pre", { class: "plain" }, pieces, cut(figure.marks.at(-1)?.[1] ?? 0));
}

function drawFigure(figure, words, isGolden, direction) {
  if (figure.phrases) return drawPhrases(figure, words, isGolden, direction);
  if ("plain" in figure) return drawPlain(figure, isGolden);
  if (figure.listings) return drawListings(figure, words);
  if ("remark" in figure) return el("p", { class: "remark" }, figure.remark);
  return drawAnnotated(figure, words, isGolden);
}

function drawPanels(item, suite, trees) {
  const figures = [item.golden, ...item.outputs];
  const direction = directionOf(item.text);
  const drawn = drawTrees(trees, direction);
  const titles = suite.versions.map((version, index) => {
    const role = suite.isDiff ? ["old", "new"][index] : null;
    const penalty = item.penalties[index];
    const note = suite.words[item.outputs[index]?.note];
    return [
      el("strong", {}, role ?? version),
      role && el("bdi", {}, version),
      penalty != null && el("span", {}, `penalty ${number(penalty)}`),
      note && el("em", {}, note),
    ];
  });
  titles.unshift(el("strong", {}, "golden"));
  return el("div", { class: "panels", dir: trees.some(Boolean) ? direction : "ltr" },
    el("div", {}, figures.map((figure, index) => figure && el("figure", {},
      el("figcaption", { dir: "ltr" }, titles[index]),
      drawn[index] ?? drawFigure(figure, suite.words, index === 0, direction)))));
}

function drawSpots(item, suite) {
  if (!item.spots.length) return null;
  const shown = [...suite.versions.keys()].filter((index) => item.outputs[index]);
  const names = shown.map((index) => (suite.isDiff ? ["old", "new"] : suite.versions)[index]);
  const cell = (word, tone) => el("td", { class: tone }, el("bdi", {}, suite.words[word]));
  const isKnown = ([, , , ...tests]) => tests.length > 1 && new Set(tests).size === 1;
  const row = (spot) => {
    const [at, gold, kinds, ...tests] = spot;
    const agrees = (index) => "remark" in item.outputs[shown[index]]
      ? el("td", { class: "faint" }, "–")
      : el("td", { class: "good" }, "✓");
    return el("tr", { class: isKnown(spot) ? "known" : "" }, cell(at, "strong"), cell(gold),
      tests.map((test, index) => (test === null ? agrees(index) : cell(test, "bad"))),
      cell(kinds, "faint"));
  };
  const headers = ["at", item.golden ? "golden" : "expected", ...names, "kind"];
  return el("div", { class: "scroll tall" }, el("table", { class: "spots" },
    el("thead", {}, el("tr", {}, headers.map((name) => el("th", {}, name)))),
    el("tbody", {}, [...item.spots].sort((a, b) => isKnown(a) - isKnown(b)).map(row))));
}

// The faults that the chosen rows of the breakdowns count, and all of them.
function faultsOf(item, words, filters) {
  const all = item.faults.map(([version, place, testPlace, ...rows]) =>
    ({ version, place, testPlace, rows: rows.map((row) => words[row]) }));
  const chosen = filters.map((key) => key.slice(0, key.lastIndexOf("|")));
  const inQuestion = all.filter(({ rows }) => rows.some((row) => chosen.includes(row)));
  return { all, inQuestion };
}

function drawCase(item, suite, filters, isWhole = false) {
  const { all, inQuestion } = faultsOf(item, suite.words, filters);
  const whole = readTrees([item.golden, ...item.outputs], suite.words, inQuestion);
  const folded = foldTrees(whole, inQuestion.length ? inQuestion : all);
  const panels = drawPanels(item, suite, isWhole ? whole : folded);
  const used = Object.keys(KEY).filter((kind) => panels.querySelector(`.${kind}`));
  const key = used.map((kind) => el("span", { class: kind }, KEY[kind]));
  const canFold = whole.some((nodes, column) => nodes && folded[column].length < nodes.length);
  const fold = el("button", { class: "chip fold" },
    isWhole ? "Fold to what differs" : "Show the whole sentence");
  const inside = el("div", { class: "inside" },
    panels, el("p", { class: "key" }, canFold && fold, key), drawSpots(item, suite));
  fold.addEventListener("click", () => {
    const other = drawCase(item, suite, filters, !isWhole);
    inside.replaceWith(other);
    other.querySelector(".fold").focus({ preventScroll: true });
    scrollToDifference(other);
  });
  return inside;
}

// In a long sentence the difference may lie far off the screen.
function scrollToDifference(inside) {
  const panels = inside.querySelector(".panels");
  const spot = panels.querySelector(".tree .focus:is(.label, .word)") ??
    panels.querySelector(".tree .wrong:is(.label, .word)");
  if (!spot) return;
  const [box, frame] = [spot, panels].map((element) => element.getBoundingClientRect());
  if (box.right > frame.right || box.left < frame.left) {
    panels.scrollLeft += box.left - frame.left - frame.width / 2;
  }
}
