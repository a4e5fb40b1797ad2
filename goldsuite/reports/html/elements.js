// Making elements. Data only ever becomes a text node or an attribute, never markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  for (const child of children.flat(3)) {
    if (child != null && child !== false) element.append(child);
  }
  return element;
}

const el = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const number = new Intl.NumberFormat("en", { maximumFractionDigits: 3 }).format;
// With several runs a penalty is a mean, which has one decimal unless that would make it nothing.
const points = (value, { runs }) =>
  number(runs.some((count) => count > 1) && Math.abs(value) >= 0.1 ? value.toFixed(1) : value);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const toneOf = (change) => (change > 0 ? "bad" : change < 0 ? "good" : "faint");

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `600 100px ${getComputedStyle(document.body).fontFamily}`;
const textWidth = (text, size) => (ruler.measureText(text).width * size) / 100;

// A short form of each long name. It keeps the parts at which the names fork, and drops the rest.
function abbreviations(names, most) {
  const partsOf = (name) => name.match(/[^\p{L}\p{N}]*[\p{L}\p{N}]{1,12}|.+/gsu) ?? [];
  const root = new Map();
  for (const name of names) {
    let fork = root;
    for (const part of [...partsOf(name), ""]) {
      if (!fork.has(part)) fork.set(part, new Map());
      fork = fork.get(part);
    }
  }
  const shorten = (name) => {
    let fork = root;
    const parts = partsOf(name);
    const kept = parts.map((part) => {
      const telling = fork.size > 1;
      fork = fork.get(part);
      return telling ? part : "…";
    });
    const endsEarly = fork.size > 1;
    if (endsEarly || names.length === 1) kept[kept.length - 1] = parts.at(-1);
    return kept.join("").replace(/…+[^\p{L}\p{N}]*/gu, "…");
  };
  return new Map(names.map((name) => [name, name.length > most ? shorten(name) : name]));
}

const RIGHT_TO_LEFT = /[\p{sc=Hebr}\p{sc=Arab}\p{sc=Syrc}\p{sc=Thaa}\p{sc=Nkoo}\p{sc=Adlm}]/u;

// By most letters and not by the first, since a Hebrew sentence may well open with a Latin name.
function directionOf(text) {
  const letters = text.match(/\p{L}/gu) ?? [];
  const reversed = letters.filter((letter) => RIGHT_TO_LEFT.test(letter));
  return 2 * reversed.length > letters.length ? "rtl" : "ltr";
}

// A page in a sandbox, as CI servers show it, may not touch its history or storage.
function unlessRefused(action) {
  try {
    return action();
  } catch (error) {
    if (error.name !== "SecurityError" && error.name !== "QuotaExceededError") throw error;
    return null;
  }
}

// A table that is too wide for its card becomes a list, so that none of its numbers is cut off.
function fitTable(frame) {
  const names = [...frame.querySelectorAll("thead th")].map((cell) => cell.textContent);
  const rows = frame.querySelectorAll("tbody tr");
  for (const cell of frame.querySelectorAll("td")) cell.dataset.name = names[cell.cellIndex];
  const fit = () => {
    frame.classList.remove("stacked");
    frame.classList.toggle("stacked", rows.length === 1 || frame.scrollWidth > frame.clientWidth);
  };
  fit();
  addEventListener("resize", fit);
  new IntersectionObserver(fit).observe(frame.parentElement);
}
