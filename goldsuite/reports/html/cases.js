// One suite's list of cases. Rows are made as they come near, and figures when a row is opened.

const BATCH = 60;
const IMPLIED = ["worse", "better", "same penalty", "wrong", "right"];

const folded = (text) => text.normalize("NFC").toLowerCase();
const linkTo = (suite, item) =>
  `#${encodeURIComponent(suite.name)}/${encodeURIComponent(item.id.toWellFormed())}`;
// A case that is as wrong as it was is listed only when asked for.
const isAside = ({ states }) => states.includes("unchanged") && !states.includes("fails the gate");
const haystack = (item) => (item.haystack ??= folded([item.id, item.text, ...item.tags].join(" ")));

function penaltyOf(item, isDiff) {
  const [first, last] = [item.penalties[0], item.penalties.at(-1)];
  if (last === null) return [];
  if (!isDiff || first === null) return el("b", { class: `pill ${toneOf(last)}` }, number(last));
  return [
    el("span", { class: "faint" }, `${number(first)} → ${number(last)}`),
    el("b", { class: `pill ${toneOf(last - first)}` }, signed(last - first)),
  ];
}

class CaseList {
  constructor(suite, article, onTick) {
    Object.assign(this, { suite, article, onTick });
    [this.list, this.search, this.more] = [".cases", "[type=search]", ".more"].map((selector) =>
      article.querySelector(selector));
    this.pressed = new Set();
    this.ticked = new Set();
    this.rows = new Map();
    this.current = null;
    this.search.addEventListener("input", () => this.refresh());
    this.more.addEventListener("click", () => this.extend(BATCH));
    article.addEventListener("click", ({ target }) => {
      const ofRow = target.closest("tr")?.cells[0].querySelector("[data-facet]");
      const button = target.closest("[data-facet]") ?? ofRow;
      if (button) this.press(button);
    });
    const near = ([{ isIntersecting }]) => isIntersecting && this.extend(BATCH);
    new IntersectionObserver(near, { rootMargin: "400px" }).observe(this.more);
    this.refresh();
    if (this.matches.length) this.open(this.matches[0]);
  }

  // Filters from different cards narrow each other; one from the same card takes its place.
  press(button) {
    const group = (element) => element.closest(".card, .states");
    const wasPressed = this.pressed.has(button);
    this.release([...this.pressed].filter((other) => group(other) === group(button)));
    if (!wasPressed) {
      this.pressed.add(button);
      button.setAttribute("aria-pressed", "true");
    }
    this.refresh();
    const { top } = this.list.getBoundingClientRect();
    if (top < 0 || top > innerHeight - 120) this.list.parentElement.scrollIntoView();
  }

  release(buttons) {
    for (const button of buttons) {
      this.pressed.delete(button);
      button.setAttribute("aria-pressed", "false");
    }
  }

  clear() {
    this.search.value = "";
    this.release([...this.pressed]);
    this.refresh();
  }

  refresh() {
    const terms = folded(this.search.value).split(/\s+/).filter(Boolean);
    const facets = [...this.pressed].map((button) => Number(button.dataset.facet));
    const cases = this.suite.cases.filter((item) => facets.length || !isAside(item));
    this.matches = cases.filter((item) =>
      facets.every((facet) => item.facets.includes(facet)) &&
      terms.every((term) => haystack(item).includes(term)));
    this.list.replaceChildren();
    this.list.dataset.empty = cases.length ? "No case matches." : "No case changed.";
    this.extend(BATCH);
    const some = this.matches.length < cases.length ? `${number(this.matches.length)} of ` : "";
    this.article.querySelector(".count").textContent = some + counted(cases.length, "case");
    this.article.querySelector(".filters").replaceChildren(
      ...[...this.pressed].filter((button) => !button.matches(".chip")).map((button) => {
        const name = button.getAttribute("aria-label") ?? button.textContent;
        const chip = el("button", { class: "chip", "aria-pressed": "true" },
          el("bdi", {}, name), " ×");
        chip.addEventListener("click", () => this.press(button));
        return chip;
      }));
  }

  extend(count) {
    const shown = this.list.childElementCount;
    this.list.append(...this.matches.slice(shown, shown + count).map((item) => this.row(item)));
    this.more.hidden = shown + count >= this.matches.length;
  }

  row(item) {
    if (!this.rows.has(item)) this.rows.set(item, this.makeRow(item));
    return this.rows.get(item);
  }

  makeRow(item) {
    const { suite } = this;
    const box = suite.accept && el("input", {
      type: "checkbox",
      "aria-label": `Accept case ${item.id}`,
      disabled: !item.answered,
    });
    box?.addEventListener("change", () => this.tick(item));
    const notes = [...item.states.filter((state) => !IMPLIED.includes(state)), ...item.tags];
    const summary = el("summary", {},
      el("a", { class: "id", href: linkTo(suite, item), title: `Link to ${item.id}` },
        el("bdi", {}, item.id)),
      el("span", { class: "text", dir: directionOf(item.text) }, item.text),
      el("span", { class: "notes" }, notes.map((note) => el("bdi", {}, note))),
      el("span", { class: "penalty" }, penaltyOf(item, suite.isDiff)));
    summary.addEventListener("focus", () => (this.current = item));
    const details = el("details", {}, summary);
    details.addEventListener("toggle", () => details.open && this.open(item));
    return el("li", { class: "case", "data-id": item.id }, box, details);
  }

  open(item) {
    const details = this.row(item).querySelector("details");
    details.open = true;
    if (details.childElementCount === 1) {
      scrollToDifference(details.appendChild(drawCase(item, this.suite)));
    }
  }

  reveal(item) {
    if (!this.matches.includes(item)) this.clear();
    this.extend(Math.max(this.matches.indexOf(item) + 2 - this.list.childElementCount, 0));
    this.open(item);
    this.row(item).querySelector("summary").focus({ preventScroll: true });
    this.current = item;
    this.row(item).scrollIntoView();
  }

  step(way) {
    const place = this.matches.indexOf(this.current);
    const next = this.matches[place < 0 ? 0 : place + way];
    if (!next) return;
    if (place >= 0) this.row(this.current).querySelector("details").open = false;
    this.reveal(next);
    history.replaceState(null, "", linkTo(this.suite, next));
  }

  tick(item) {
    if (!(item?.answered && this.suite.accept)) return;
    if (!this.ticked.delete(item)) this.ticked.add(item);
    this.row(item).querySelector("input").checked = this.ticked.has(item);
    this.onTick();
  }
}
