// One suite's list of cases. Rows are made when they are asked for, and figures when a row is opened.

const [FIRST_BATCH, BATCH] = [20, 100];
const SLIVER = 16; // Pixels. A case of which less shows is not in view.
const IMPLIED = ["worse", "better", "same penalty", "wrong", "right"];

const searchable = (text) => text.normalize("NFC").toLowerCase().replace(/[‘’ʼ′`´]/g, "'");
// A case that is as wrong as it was is listed only when asked for.
const isAside = ({ states }) => states.includes("unchanged") && !states.includes("fails the gate");

// Its id, text and tags, the labels at its spots, and its intents, slots and calls.
function haystack(item, words) {
  const labelsOf = ({ kind, text, label, spans }) =>
    kind === "annotated" ? [label, ...spans.map((span) => span[2])].map((word) => words[word])
    : kind === "plain" ? text : [];
  return (item.haystack ??= searchable([
    item.id, item.text, ...item.tags,
    ...item.spots.flat().map((word) => words[word]),
    ...[...item.goldens, ...item.outputs].filter(Boolean).flatMap(labelsOf),
  ].join(" ")));
}

function penaltyOf(item, suite) {
  const [first, last] = [item.penalties[0], item.penalties.at(-1)];
  if (last === null) return [];
  const pill = (value, sign) =>
    el("b", { class: `pill ${toneOf(value)}` }, (value > 0 ? sign : "") + points(value, suite));
  if (!suite.isDiff || first === null) return pill(last, "");
  const both = `${points(first, suite)} → ${points(last, suite)}`;
  return [el("span", { class: "faint" }, both), pill(last - first, "+")];
}

// With several runs a row's count is their mean, so each case of its list says what it adds.
function runsIn(item, filters, { words, runs }) {
  return item.runs.filter(([facet]) => filters.includes(words[facet])).map(([, ...counts]) => {
    const shares = counts.map((count, place) => `${count} of ${runs.at(place - counts.length)}`);
    return `counts here in ${shares.join(" → ")} runs`;
  });
}

const sortOf = (key) => key.split("|")[0];

function nameOf(key, button) {
  const [sort, ...names] = key.split("|");
  if (sort === "bar" || sort === "square") return button.getAttribute("aria-label");
  const slice = sort.startsWith("by ") ? `${sort.slice(3)} ` : "";
  return `${slice}${names.slice(0, -1).join(" → ")}: ${names.at(-1)}`;
}

class CaseList {
  constructor(suite, article, ticks) {
    Object.assign(this, { suite, article, ticks });
    [this.list, this.search, this.more] = [".cases", "[type=search]", ".more"].map((selector) =>
      article.querySelector(selector));
    this.buttons = [...article.querySelectorAll("[data-filter]")];
    this.shortIds = abbreviations(suite.cases.map(({ id }) => id), 16);
    this.filters = [];
    this.rows = new Map();
    this.current = null;
    for (const link of article.querySelectorAll("[data-case]")) {
      const { case: id, among } = link.dataset;
      link.href = addressOf({ suite: suite.name, id, filters: among ? [among] : [] });
    }
    this.search.addEventListener("input", () => {
      this.refresh();
      this.remember(!viewOf(location.hash).search); // Back undoes a search, not each letter.
    });
    this.more.addEventListener("click", () => this.extend(BATCH));
    article.addEventListener("click", ({ target }) => {
      const ofRow = target.closest("tr")?.cells[0].querySelector("[data-filter]");
      const button = target.closest("[data-filter]") ?? ofRow;
      if (button) this.press(button.dataset.filter);
    });
  }

  get address() {
    const id = this.current && this.details(this.current).open ? this.current.id : null;
    const { filters } = this;
    return addressOf({ suite: this.suite.name, id, search: this.search.value, filters });
  }

  remember(isStep = false) {
    if (!this.article.hidden) setAddress(this.address, isStep);
  }

  // Shows what an address holds, and scrolls to it. A filter that this report lacks is dropped.
  restore({ id, search, filters = [] }) {
    this.search.value = search ?? "";
    this.filters = filters.filter((key) => this.buttonOf(key));
    this.refresh();
    const item = this.suite.cases.find((other) => other.id === id);
    if (item) this.reveal(item);
    else if (this.filters.length || search) bringIntoView(this.list.parentElement);
  }

  buttonOf(key) {
    return this.buttons.find((button) => button.dataset.filter === key);
  }

  // Filters of different sorts narrow each other; one of the same sort takes its place.
  press(key) {
    const others = this.filters.filter((other) => sortOf(other) !== sortOf(key));
    this.filter(this.filters.includes(key) ? others : [...others, key]);
    bringIntoView(this.list.parentElement);
  }

  filter(keys) {
    this.filters = keys;
    this.refresh();
    this.remember(true);
  }

  clear() {
    if (!(this.filters.length || this.search.value)) return;
    this.search.value = "";
    this.filter([]);
  }

  // Lists the cases that match, and opens the first.
  refresh() {
    const { cases, words } = this.suite;
    const terms = searchable(this.search.value).split(/\s+/).filter(Boolean);
    const facets = this.filters.map((key) => words.indexOf(key));
    this.matches = cases.filter((item) =>
      (facets.length || terms.length || !isAside(item)) &&
      facets.every((facet) => item.facets.includes(facet)) &&
      terms.every((term) => haystack(item, words).includes(term)));
    this.current = null;
    this.rows.clear();
    this.list.replaceChildren();
    const isNarrowed = facets.length || terms.length;
    const hint = cases.length ? " “unchanged” lists the faults that both versions have." : "";
    this.list.dataset.empty = isNarrowed ? "No case matches." : `No case changed.${hint}`;
    this.extend(FIRST_BATCH);
    if (this.matches.length) this.open(this.matches[0]);
    this.showFilters(terms);
  }

  showFilters(terms) {
    const { filters, matches } = this;
    const total = filters.length === 1 && !terms.length && this.suite.totals[filters[0]];
    this.article.querySelector(".count").textContent = total > matches.length
      ? `${number(matches.length)} of ${counted(total, "case")}; --all includes the rest`
      : counted(matches.length, "case");
    for (const button of this.buttons) {
      button.setAttribute("aria-pressed", filters.includes(button.dataset.filter));
    }
    this.article.querySelector(".filters").replaceChildren(
      ...filters.filter((key) => sortOf(key) !== "state").map((key) =>
        el("button", { class: "chip", "data-filter": key, "aria-pressed": "true" },
          el("bdi", {}, nameOf(key, this.buttonOf(key))), " ×")));
  }

  extend(count) {
    const shown = this.list.childElementCount;
    this.list.append(...this.matches.slice(shown, shown + count).map((item) => this.row(item)));
    this.more.hidden = shown + count >= this.matches.length;
    this.more.textContent = `Show more of the other ${number(this.matches.length - shown - count)}`;
  }

  row(item) {
    if (!this.rows.has(item)) this.rows.set(item, this.makeRow(item));
    return this.rows.get(item);
  }

  details(item) {
    return this.row(item).querySelector("details");
  }

  makeRow(item) {
    const { suite, filters } = this;
    const box = suite.accept && el("input", {
      type: "checkbox",
      "aria-label": `Accept case ${item.id}`,
      title: item.offer.refusal || null,
      disabled: !item.offer.digest,
      checked: this.ticks.items.has(item),
    });
    box?.addEventListener("change", () => this.tick(item));
    const link = addressOf({ suite: suite.name, id: item.id, search: this.search.value, filters });
    const notes = [...item.states.filter((state) => !IMPLIED.includes(state)), ...item.tags];
    notes.push(...item.notes, ...runsIn(item, filters, suite));
    const summary = el("summary", {},
      el("a", { class: "id", href: link, title: `Link to ${item.id}` },
        el("bdi", { class: "short" }, this.shortIds.get(item.id)),
        el("bdi", { class: "full" }, item.id)),
      el("span", { class: "text", dir: directionOf(item.text) }, item.text),
      el("span", { class: "notes" }, notes.map((note) => el("bdi", {}, note))),
      el("span", { class: "penalty" }, penaltyOf(item, suite)));
    const details = el("details", {}, summary);
    summary.addEventListener("focus", () => this.choose(item));
    summary.addEventListener("click", (event) => {
      if (event.target.closest("a")) return;
      event.preventDefault();
      if (details.open) details.open = false;
      else this.open(item);
      this.choose(item);
    });
    // The browser's own search opens a case too.
    details.addEventListener("toggle", () => details.open && details.isConnected && this.open(item));
    return el("li", { class: "case", "data-id": item.id }, box, details);
  }

  open(item) {
    const details = this.details(item);
    details.open = true;
    if (details.childElementCount === 1) {
      const inside = drawCase(item, this.suite, this.filters, this.list.clientWidth);
      scrollToDifference(details.appendChild(inside));
    }
  }

  choose(item) {
    if (this.current) this.row(this.current).classList.remove("current");
    this.current = item;
    this.row(item).classList.add("current");
    this.remember();
  }

  reveal(item) {
    if (!this.matches.includes(item)) {
      this.search.value = "";
      this.filters = isAside(item) ? ["state|unchanged"] : [];
      this.refresh();
    }
    this.extend(Math.max(this.matches.indexOf(item) + 2 - this.list.childElementCount, 0));
    this.details(this.matches[0]).open = false;
    this.open(item);
    this.choose(item);
    this.row(item).querySelector("summary").focus({ preventScroll: true });
    this.row(item).scrollIntoView();
  }

  // The current case while its title is on the screen; otherwise the open one that fills it most.
  inView() {
    const top = Math.max(this.article.querySelector(".tools").getBoundingClientRect().bottom, 0);
    const bottom = innerHeight - document.getElementById("accept").offsetHeight;
    const seen = (element) => {
      const box = element.getBoundingClientRect();
      return Math.min(box.bottom, bottom) - Math.max(box.top, top);
    };
    const title = this.current && this.row(this.current).querySelector("summary");
    if (title && seen(title) >= SLIVER) return this.current;
    const height = (item) => seen(this.row(item));
    return [...this.rows.keys()]
      .filter((item) => this.details(item).open && height(item) >= SLIVER)
      .sort((a, b) => height(b) - height(a))[0];
  }

  step(way) {
    const place = this.matches.indexOf(this.current);
    const next = this.matches[place < 0 ? 0 : place + way];
    if (!next) return;
    if (place >= 0) this.details(this.current).open = false;
    this.reveal(next);
  }

  tick(item) {
    if (!item?.offer?.digest) return;
    this.ticks.toggle(item);
    this.row(item).querySelector("input").checked = this.ticks.items.has(item);
    if (this.ticks.items.has(item)) this.open(item); // Nothing is ticked unseen.
    this.choose(item);
  }
}
