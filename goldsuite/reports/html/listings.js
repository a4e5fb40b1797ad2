// Ranked lists, such as hits. A case's figures stand side by side, with a row for each query.

function readListings(figure, words) {
  const unique = uniqueNames();
  const listings = figure.listings.map(({ entries, ...texts }) => {
    const listing = Object.fromEntries(Object.entries(texts).map(([name, n]) => [name, words[n]]));
    listing.key = unique(listing.key);
    listing.entries = entries.map(([id, text, detail, grade, kinds]) => ({
      text: words[text],
      detail: words[detail],
      grade,
      kinds,
      key: unique(`${listing.key} ${words[id]}`),
      isFaulty: kinds.length > 0,
      value: kinds.join(),
      counts: (fault) => kinds.includes(fault.kind),
    }));
    // What a relation demands is a part of its own: no hit stands for a record that is absent.
    listing.part = {
      key: listing.key,
      value: listing.remark,
      isFaulty: Boolean(listing.demand),
      counts: (fault) => Boolean(listing.demand) && fault.rows.includes(`label|${listing.name}`),
    };
    return listing;
  });
  return { listings, parts: listings.flatMap(({ part, entries }) => [part, ...entries]) };
}

const isTelling = ({ part, entries }) =>
  part.isFaulty || entries.some((entry) => entry.isFaulty || entry.grade !== null);

// The keys of all the figures' lists. Violations come first, and the tests that passed last.
function rowsOf(figures) {
  const all = figures.flatMap(({ listings }) => listings);
  const ordered = [...all.filter(({ demand }) => demand), ...all.filter(isTelling), ...all];
  return [...new Set(ordered.map(({ key }) => key))];
}

// The queries of a version that passed stay only where another version has them too.
function foldListings({ listings }, figures) {
  const others = figures.filter((figure) => figure.listings.some(isTelling));
  const kept = new Set(others.flatMap((figure) => figure.listings.map(({ key }) => key)));
  const shown = listings.filter(({ key }) => kept.has(key));
  return others.length && shown.length < listings.length ? { listings: shown } : null;
}

// Gives each hit of two versions its `move`. Its tone says whether a relevant hit gained by it.
function markMoves(before, after) {
  for (const { key, entries } of after.listings) {
    const earlier = before.listings.find((listing) => listing.key === key)?.entries;
    if (!earlier) continue;
    const move = (entry, name, text, isGain) =>
      (entry.move = { name, text, tone: entry.grade > 0 ? (isGain ? "good" : "bad") : "faint" });
    entries.forEach((entry, rank) => {
      const was = earlier.findIndex((other) => other.key === entry.key);
      if (was < 0) move(entry, "new", "new", true);
      else if (was > rank) move(entry, "risen", `▲ ${was - rank}`, true);
      else if (was < rank) move(entry, "fallen", `▼ ${rank - was}`, false);
    });
    for (const entry of earlier) {
      if (!entries.some((other) => other.key === entry.key)) move(entry, "lost", "lost", false);
    }
  }
}

function drawListings({ listings }, figures) {
  const hit = (entry) => {
    const { text, detail, grade, kinds, move } = entry;
    return el("li", { class: `${classOf(entry)} ${grade > 0 ? "relevant" : ""}` },
      entry.tone && el("b", { title: kinds.join(", ") }, signOf(entry)),
      el("bdi", {}, text), " ", el("bdi", { class: "faint" }, detail),
      move && el("small", { class: `move ${move.name} ${move.tone}`, title: move.name }, move.text));
  };
  const drawn = ({ title, remark, demand, note, part, entries }) => [
    el("h4", { dir: "auto" }, title),
    (demand || remark || part.tone) && el("p", { class: `demand ${classOf(part)}` },
      signOf(part), demand ? `Demands: ${demand}. Here: ${remark}.` : remark || "holds"),
    entries.length ? el("ol", {}, entries.map(hit)) : el("p", { class: "faint" }, "(nothing)"),
    note && el("code", {}, note),
  ];
  return el("div", { class: "listings" }, rowsOf(figures).map((key) => {
    const listing = listings.find((own) => own.key === key);
    return el("section", {}, listing && drawn(listing));
  }));
}
