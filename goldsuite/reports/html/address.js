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

// A step is one that the browser's Back undoes.
function setAddress(address, isStep) {
  if (location.hash === address) return;
  unlessRefused(() => history[isStep ? "pushState" : "replaceState"](null, "", address));
}

// Scrolls only if the element does not begin in the upper part of the window.
function bringIntoView(element) {
  const { top } = element.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) element.scrollIntoView();
}
