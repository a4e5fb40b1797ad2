// A text with a label for the whole, and labelled spans.

function readAnnotated(figure, words) {
  const unique = uniqueNames();
  const spans = figure.spans.map(([start, end, label, kinds], index) => ({
    start,
    end,
    kinds,
    key: unique(`${start} ${end} ${label}`),
    value: words[label],
    isFaulty: kinds.length > 0,
    counts: (fault, place) => place === index && kinds.includes(fault.kind),
  }));
  const whole = {
    key: "whole",
    value: words[figure.label],
    isFaulty: figure.marks.length > 0,
    counts: (fault) => figure.marks.includes(fault.kind),
  };
  const { confidence } = figure;
  return { text: words[figure.text], spans, whole, confidence, parts: [whole, ...spans] };
}

// Spans that overlap go on lines of their own.
function layers(spans) {
  const found = [[]];
  for (const span of spans) {
    const free = found.find((layer) => !layer.length || layer.at(-1).end <= span.start);
    if (free) free.push(span);
    else found.push([span]);
  }
  return found;
}

function drawAnnotated({ text, spans, whole, confidence }) {
  const characters = Array.from(text); // Offsets count code points.
  const cut = (start, end) => characters.slice(start, end).join("");
  const lines = layers(spans).map((layer) => {
    const pieces = layer.map((span, index) => [
      cut(layer[index - 1]?.end ?? 0, span.start),
      el("mark", { class: classOf(span), title: span.kinds.join(", ") },
        cut(span.start, span.end), el("small", { dir: "auto" }, signOf(span) + span.value)),
    ]);
    return el("p", { dir: directionOf(text) }, pieces, cut(layer.at(-1)?.end ?? 0));
  });
  const label = signOf(whole) + whole.value;
  return el("div", { class: "annotated" },
    el("div", {}, lines),
    label && el("bdi", { class: `whole ${classOf(whole)}` }, label),
    confidence != null && el("span", { class: "faint" }, confidence.toFixed(2)));
}
