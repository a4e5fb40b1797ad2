// The view as the page's address holds it: #suite/case?search=owls&filter=label|obl|worse

function addressOf({ suite, id, search, filters = [] }) {
  const encoded = (text) => encodeURIComponent(text.toWellFormed()).replaceAll("%7C", "|");
  const path = [suite, id].filter((part) => part != null).map(encoded).join("/");
  const query = filters.map((key) => `filter=${encoded(key)}`);
  if (search) query.unshift(`search=${encoded(search)}`);
  return `#${path}${query.length ? "?" : ""}${query.join("&")}`;
}

function viewOf(address) {
  const [path, query] = address.slice(1).split("?");
  const given = new URLSearchParams(query);
  try {
    const [suite, ...id] = path.split("/").map(decodeURIComponent);
    return { suite, id: id.join("/"), search: given.get("search"), filters: given.getAll("filter") };
  } catch {
    return {}; // A link that was cut within an escape.
  }
}
