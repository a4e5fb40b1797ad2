// The trend, the histogram, the box plots and the curves.

const card = (title, ...content) => el("section", { class: "card" }, el("h3", {}, title), content);

// Draws again whenever the card's width changes, so that text is never scaled.
function fitted(height, draw) {
  const frame = el("div", { class: "chart" });
  frame.style.height = `${height}px`;
  const redraw = () => frame.clientWidth && frame.replaceChildren(draw(frame.clientWidth, height));
  new ResizeObserver(() => requestAnimationFrame(redraw)).observe(frame);
  return { frame, redraw };
}

// `worse` is 1 where a rise is bad news, and -1 where a fall is.
function drawLine(versions, [, values, worse], fromZero, width, height) {
  const short = abbreviations(versions.map(({ name }) => name), 11);
  const room = Math.max(64, ...[...short.values()].map((name) => textWidth(name, 11) + 8));
  const [top, bottom, side] = [24, 34, room / 2];
  const known = values.filter((value) => value !== null);
  const [low, high] = [fromZero ? 0 : Math.min(...known), Math.max(...known)];
  const step = (width - 2 * side) / (versions.length - 1);
  const share = (value) => (high > low ? (high - value) / (high - low) : fromZero ? 1 : 0.5);
  const points = versions
    .map((version, index) => ({ ...version, index, value: values[index] }))
    .filter(({ value }) => value !== null)
    .map((point) => ({
      ...point,
      x: side + point.index * step,
      y: top + share(point.value) * (height - top - bottom),
    }));
  const every = Math.ceil(room / step);
  const hasDropped = ({ value, cases }, before) =>
    before?.cases === cases && worse * (value - before.value) > 0;
  const kindOf = (point, place) => [
    "point",
    point.shown && "shown",
    point.cases < point.of && "partial",
    hasDropped(point, points[place - 1]) && "drop",
  ].filter(Boolean).join(" ");
  const dot = ({ name, cases, of, index, value, x, y }, place) =>
    svg("g", { class: kindOf(points[place], place) },
      svg("title", {}, `${name}: ${number(value)}, on ${number(cases)} of ${counted(of, "case")}`),
      svg("line", { x1: x, x2: x, y1: y, y2: height - 22 }),
      svg("circle", { cx: x, cy: y, r: 4.5 }),
      (versions.length - 1 - index) % every === 0 && [
        svg("text", { x, y: y - 10, class: "value" }, number(value)),
        svg("text", { x, y: height - 6 }, short.get(name)),
      ]);
  return svg("svg", { width, height, role: "img", "aria-label": "The trend over versions" },
    svg("line", { x1: 0, x2: width, y1: height - 22, y2: height - 22 }),
    svg("polyline", { points: points.map(({ x, y }) => `${x},${y}`).join(" ") }),
    points.map(dot));
}

function trendCard({ versions, series }) {
  const choice = el("select", { "aria-label": "What the trend shows" },
    series.map(([name]) => el("option", {}, name)));
  const chart = fitted(150, (...size) =>
    drawLine(versions, series[choice.selectedIndex], choice.selectedIndex === 0, ...size));
  choice.addEventListener("change", chart.redraw);
  const partial = versions.some(({ cases, of }) => cases < of);
  return card(["Trend", choice], chart.frame,
    partial && el("p", { class: "faint" }, "○ ran only some of today's cases"));
}

function histogramCard(bars, isDiff) {
  const most = Math.max(...bars.map(({ count }) => count));
  const what = isDiff ? "change" : "penalty";
  const column = ({ side, tick, range, count, filter }, index) => {
    const bar = el("span", { class: `bar ${toneOf(side)}` });
    // By the square root, or the cases that did not move would flatten all the others.
    bar.style.height = `${104 * Math.sqrt(count / most)}px`;
    const crowded = bars.length > 13 && (index - bars.findIndex((other) => !other.side)) % 2;
    return el("button", {
      "data-filter": filter,
      "aria-label": `${what} ${range || tick}`,
      title: count > 0 && `${what} ${range}: ${counted(count, "case")}`,
      disabled: filter === null,
    }, el("small", {}, count || ""), bar, el("small", { class: "tick" }, crowded ? "" : tick));
  };
  const title = [`Cases by ${what}`, el("span", { class: "faint" }, "square-root scale")];
  return card(title, el("div", { class: "histogram" }, bars.map(column)));
}

function drawBoxes({ rows, axis }, width, height) {
  const short = abbreviations([...new Set(rows.map(({ version }) => version))], 14);
  const name = ({ group, version }) => (short.size > 1 ? `${group}, ${short.get(version)}` : group);
  const left = Math.max(...rows.map((row) => textWidth(name(row), 11))) + 16;
  const high = Math.max(...rows.flatMap(({ box, outliers }) => [...box, ...outliers])) || 1;
  const x = (value) => left + (value / high) * (width - left - 20);
  const plot = (row, index) => {
    const [first, low, median, upper, last] = row.box.map(x);
    const y = 24 * index + 12;
    const figures = `${axis}: median ${number(row.box[2])}, ${counted(row.count, "observation")}`;
    return svg("g", { class: `box ${row.version === rows.at(-1).version ? "shown" : ""}` },
      svg("title", {}, figures),
      svg("text", { x: left - 12, y: y + 4, class: "name" }, name(row)),
      svg("path", { d: `M${first} ${y - 4}v8m0 -4H${last}m0 -4v8` }),
      svg("rect", { x: low, y: y - 7, width: upper - low, height: 14, rx: 2 }),
      svg("path", { d: `M${median} ${y - 7}v14`, class: "median" }),
      row.outliers.map((value) => svg("circle", { cx: x(value), cy: y, r: 2.5 })));
  };
  const tick = (value) => [
    svg("line", { x1: x(value), x2: x(value), y1: 0, y2: height - 22 }),
    svg("text", { x: x(value), y: height - 6 }, number(value)),
  ];
  return svg("svg", { width, height, role: "img", "aria-label": `Box plots of ${axis}` },
    [0, high / 2, high].map(tick), rows.map(plot));
}

// The last version's line is solid, and the one that it is compared with is dashed.
function drawCurves({ columns, versions }, column, width, height) {
  const [left, right, top, bottom] = [40, 16, 10, 38];
  const steps = versions.at(-1).rows.map(([step]) => step);
  const known = versions.flatMap(({ rows }) => rows.map((row) => row[column] ?? 1));
  const low = Math.min(0.9, Math.floor(10 * Math.min(...known)) / 10);
  const across = (step) => (step - steps[0]) / (steps.at(-1) - steps[0] || 1);
  const x = (step) => left + across(step) * (width - left - right);
  const y = (share) => top + ((1 - share) / (1 - low)) * (height - top - bottom);
  const percent = (share) => `${number(Math.round(1000 * share) / 10)}%`;
  const level = (share) => [
    svg("line", { x1: left, x2: width - right, y1: y(share), y2: y(share) }),
    svg("text", { x: left / 2 - 2, y: y(share) + 4 }, percent(share)),
  ];
  const curve = ({ name, rows }, index) => {
    const points = rows.filter((row) => row[column] !== null);
    const isLast = index === versions.length - 1;
    const dot = (row) =>
      svg("g", { class: `point${isLast ? " shown" : ""}` },
        svg("title", {}, `${name}: ${percent(row[column])} at ${number(row[0])}`),
        svg("circle", { cx: x(row[0]), cy: y(row[column]), r: 3.5 }));
    const line = points.map((row) => `${x(row[0])},${y(row[column])}`).join(" ");
    return [svg("polyline", { points: line, "stroke-dasharray": isLast ? "" : "4 4" }), points.map(dot)];
  };
  const label = `${columns[column]} against ${columns[0]}`;
  return svg("svg", { width, height, role: "img", "aria-label": label },
    [low, (low + 1) / 2, 1].map(level),
    steps.map((step) => svg("text", { x: x(step), y: height - 20 }, number(step))),
    svg("text", { x: (left + width - right) / 2, y: height - 4 }, columns[0]),
    versions.map(curve));
}

function curvesCard(curves) {
  const choice = el("select", { "aria-label": "What the curve shows" },
    curves.columns.slice(1).map((name) => el("option", {}, name)));
  const chart = fitted(190, (...size) => drawCurves(curves, choice.selectedIndex + 1, ...size));
  choice.addEventListener("change", chart.redraw);
  return card([curves.title, choice], chart.frame,
    curves.versions.length > 1 && el("p", { class: "faint" }, `Dashed: ${curves.versions[0].name}`));
}

function addCharts(suite, article) {
  const heightOf = ({ rows }) => 24 * rows.length + 26;
  article.querySelector(".charts").prepend(
    ...(suite.trend ? [trendCard(suite.trend)] : []),
    ...(suite.histogram?.length ? [histogramCard(suite.histogram, suite.isDiff)] : []),
  );
  article.querySelector(".plots").prepend(
    ...(suite.curves ?? []).map(curvesCard),
    ...(suite.boxes ?? []).map((boxes) =>
      card(boxes.title, fitted(heightOf(boxes), (...size) => drawBoxes(boxes, ...size)).frame)),
  );
}
