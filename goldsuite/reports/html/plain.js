// Fixed-width text, such as calls, readings and a tool's output. Its parts are its words.

const PLAIN = { context: 2, fewestLines: 9 };

const piecesOf = (text) => text.match(/[\p{L}\p{N}\p{M}_]+|[^\S\n]+|./gsu) ?? [];

// The text in stretches, of which every second one is marked.
function stretchesOf({ text, marks }) {
  const characters = Array.from(text); // Offsets count code points.
  const edges = [0, ...marks.flatMap(([start, stop]) => [start, stop]), characters.length];
  return edges.slice(1).map((stop, index) => characters.slice(edges[index], stop).join(""));
}

function readPlain(figure, words, reference) {
  const parts = stretchesOf(figure).flatMap((stretch, index) => {
    const mark = index % 2 ? figure.marks[(index - 1) / 2] : null;
    const counts = (fault) => Boolean(mark?.[2].includes(fault.number));
    return piecesOf(stretch).map((text) =>
      ({ text, mark, value: stretch, isFaulty: Boolean(mark), counts }));
  });
  const places = along(stretchesOf(reference).flatMap(piecesOf), parts.map(({ text }) => text));
  parts.forEach((part, index) => (part.key = places[index].key));
  return { parts };
}

// Lines that are far from any change become one line.
function foldPlain({ parts }) {
  const lines = [[]];
  for (const part of parts) {
    lines.at(-1).push(part);
    if (part.text === "\n") lines.push([]);
  }
  const points = [...lines.keys()].filter((number) => lines[number].some((part) => part.isPoint));
  if (!points.length || lines.length < PLAIN.fewestLines) return null;
  const isNear = (line, number) => points.some((point) => Math.abs(point - number) <= PLAIN.context);
  const runs = runsOf(lines, isNear);
  if (runs.length === lines.length) return null;
  const gap = (run) => ({ text: `⋮ ${counted(run.length, "line")}\n` });
  return { parts: runs.flatMap((run) => (run.length > 1 ? gap(run) : run[0])) };
}

// A stretch that the task marked is drawn whole, in the most telling tone among its words.
function drawPlain({ parts }) {
  const stretches = [];
  for (const part of parts) {
    const last = stretches.at(-1)?.at(-1);
    const isAlike = last && (part.mark ? part.mark === last.mark
      : !last.mark && classOf(part) === classOf(last));
    if (isAlike) stretches.at(-1).push(part);
    else stretches.push([part]);
  }
  return el("pre", { class: "plain" }, stretches.map((own) => {
    const text = own.map((part) => part.text).join("");
    const { tone } = own.find(hasChanged) ?? own.find((part) => part.tone) ?? {};
    const [isFocus, isPoint] = ["isFocus", "isPoint"].map((flag) => own.some((part) => part[flag]));
    const attributes = { class: classOf({ tone, isFocus, isPoint }), title: TONES[tone]?.meaning };
    return el(tone || isFocus ? "mark" : "span", attributes, text);
  }));
}
