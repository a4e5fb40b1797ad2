// The cases that are ticked, what `accept` would write for each, and the command that does it.

const quoted = (word) =>
  /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`;

// One suite's. They outlast a reload, unless the case's golden or output is another one by then.
class Ticks {
  constructor(suite, onChange) {
    Object.assign(this, { suite, onChange });
    this.key = `goldsuite ${location.pathname} ${suite.accept}`;
    const kept = unlessRefused(() => JSON.parse(sessionStorage.getItem(this.key))) ?? [];
    const byDigest = new Map(suite.cases?.map((item) => [item.offer?.digest, item]));
    this.items = new Set(kept.map((digest) => byDigest.get(digest)).filter(Boolean));
  }

  toggle(item) {
    if (!this.items.delete(item)) this.items.add(item);
    this.changed();
  }

  clear() {
    this.items.clear();
    this.changed();
  }

  changed() {
    const digests = [...this.items].map(({ offer }) => offer.digest);
    unlessRefused(() => sessionStorage.setItem(this.key, JSON.stringify(digests)));
    this.onChange();
  }

  get command() {
    const items = [...this.items];
    if (!items.length) return "";
    const combined = items.reduce((all, { offer }) => all ^ BigInt(`0x${offer.digest}`), 0n);
    const digest = combined.toString(16).padStart(items[0].offer.digest.length, "0");
    // The digest comes first, so that a command that was cut short is refused.
    const cases = items.map(({ id }) => `--case ${quoted(id)}`);
    return [this.suite.accept, "--digest", digest, ...cases].join(" ");
  }
}

// The lines that go and those that come, with the words in which they differ marked.
function drawPatch(lines) {
  const side = (sign) =>
    lines.filter((line) => line[0] === sign).flatMap((line) => piecesOf(line.slice(1)));
  const [before, after] = [side("-"), side("+")];
  const kept = aligned(before, after);
  const stays = new Set(kept);
  const isKept = {
    "-": before.map((piece, place) => stays.has(place)).values(),
    "+": kept.map((place) => place >= 0).values(),
  };
  return el("pre", {}, lines.map((line) => {
    const pieces = piecesOf(line.slice(1)).map((piece) =>
      (isKept[line[0]].next().value ? piece : el("b", {}, piece)));
    return el(line[0] === "+" ? "ins" : "del", {}, line[0], " ", pieces);
  }));
}

function drawOffer({ offer }) {
  if (!offer) return null;
  if (!offer.digest) return el("p", { class: "refusal faint" }, `It cannot be ticked: ${offer.refusal}.`);
  return el("div", { class: "patch" },
    el("h4", {}, "A tick writes this into the golden"),
    drawPatch(offer.lines),
    offer.notes.map((note) => el("p", { class: "faint" }, `Note: ${note}.`)));
}
