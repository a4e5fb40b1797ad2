// The page as a whole: its suites, links, keys, theme and accept command.

const byId = (id) => document.getElementById(id);
const suites = JSON.parse(byId("data").textContent);
const articles = [...document.querySelectorAll(".suite")];
const tabs = [...document.querySelectorAll("nav a")];
const lists = new Map();
let active = 0;

function showSuite(index) {
  if (lists.get(active) && active !== index) tabs[active].href = lists.get(active).address;
  active = index;
  articles.forEach((article, other) => (article.hidden = other !== index));
  tabs.forEach((tab, other) => tab.setAttribute("aria-current", other === index));
  if (!lists.has(index)) {
    const [suite, article] = [suites[index], articles[index]];
    addCharts(suite, article);
    lists.set(index, suite.cases && new CaseList(suite, article, showCommand));
  }
  return lists.get(index);
}

function followLink() {
  const view = viewOf(location.hash);
  const named = suites.findIndex((suite) => suite.name === view.suite);
  const failed = suites.findIndex((suite) => suite.failed);
  const isWrong = (item) => !isAside(item) && item.penalties.some(Boolean);
  const wrong = suites.findIndex(({ cases }) => cases?.some(isWrong));
  const list = showSuite([named, failed, wrong, 0].find((index) => index >= 0));
  list?.restore(named >= 0 ? view : {});
}

const quoted = (word) =>
  /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`;

function commandFor({ suite, ticked }) {
  const items = [...ticked];
  const combined = items.reduce((all, { digest }) => all ^ BigInt(`0x${digest}`), 0n);
  const digest = combined.toString(16).padStart(items[0].digest.length, "0");
  // The digest comes first, so that a command that was cut short is refused.
  return [suite.accept, "--digest", digest, ...items.map(({ id }) => `--case ${quoted(id)}`)];
}

function showCommand() {
  const ticked = [...lists.values()].filter((list) => list?.ticked.size);
  const commands = ticked.map((list) => commandFor(list).join(" "));
  byId("command").textContent = commands.join("\n");
  byId("accept").hidden = !commands.length;
  byId("copy").textContent = "Copy";
}

async function copyCommand() {
  if (byId("accept").hidden) return;
  getSelection().selectAllChildren(byId("command"));
  let copied = true;
  try {
    await navigator.clipboard.writeText(byId("command").textContent);
  } catch {
    copied = document.execCommand("copy"); // A page served over plain HTTP has no clipboard.
  }
  byId("copy").textContent = copied ? "Copied" : "Press Ctrl+C";
}

function switchTheme() {
  const root = document.documentElement;
  const dark = getComputedStyle(root).colorScheme === "dark";
  root.dataset.theme = dark ? "light" : "dark";
}

const stepSuite = (way) => tabs.at((active + way) % tabs.length).click();

const KEYS = {
  j: (list) => list?.step(1),
  k: (list) => list?.step(-1),
  x: (list) => list?.tick(list.inView()),
  c: copyCommand,
  t: switchTheme,
  "/": (list) => list?.search.focus(),
  "[": () => stepSuite(-1),
  "]": () => stepSuite(1),
  "?": () => byId("keys").showModal(),
  Escape: (list) => {
    list?.clear();
    list?.search.blur();
  },
};

function actionFor({ key, code, target }) {
  if (target.matches("[type=search]")) return { Escape: KEYS.Escape, Enter: KEYS.j }[key];
  if (target.matches("summary") && key.startsWith("Arrow")) {
    return { ArrowDown: KEYS.j, ArrowUp: KEYS.k }[key];
  }
  // On a Cyrillic or a Hebrew layout, letters go by their place on the keyboard.
  return KEYS[/^[^\0-\x7f]$/.test(key) ? code.slice(3).toLowerCase() : key];
}

addEventListener("keydown", (event) => {
  const chord = event.ctrlKey || event.metaKey || event.altKey;
  if ((chord && !event.getModifierState("AltGraph")) || event.isComposing) return;
  const action = !byId("keys").open && !event.target.matches("select") && actionFor(event);
  if (action) {
    event.preventDefault();
    action(lists.get(active));
  }
});
addEventListener("hashchange", followLink);
byId("theme").addEventListener("click", switchTheme);
byId("show-keys").addEventListener("click", KEYS["?"]);
byId("copy").addEventListener("click", copyCommand);
byId("untick").addEventListener("click", () => {
  for (const list of lists.values()) list?.untickAll();
});
followLink();
