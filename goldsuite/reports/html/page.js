// The page as a whole: its suites, links, keys, theme and accept command.

const byId = (id) => document.getElementById(id);
const suites = JSON.parse(byId("data").textContent);
const articles = [...document.querySelectorAll(".suite")];
const tabs = [...document.querySelectorAll("nav a")];
const lists = new Map();
const ticks = suites.map((suite) => new Ticks(suite, showCommand));
let active = 0;

function showSuite(index) {
  if (lists.get(active) && active !== index) tabs[active].href = lists.get(active).address;
  active = index;
  articles.forEach((article, other) => (article.hidden = other !== index));
  tabs.forEach((tab, other) => tab.setAttribute("aria-current", other === index));
  if (!lists.has(index)) {
    const [suite, article] = [suites[index], articles[index]];
    addCharts(suite, article);
    article.querySelectorAll(".fitted").forEach(fitTable);
    lists.set(index, suite.cases && new CaseList(suite, article, ticks[index]));
  }
  return lists.get(index);
}

function follow(address) {
  const view = viewOf(address);
  const named = suites.findIndex((suite) => suite.name === view.suite);
  const failed = suites.findIndex((suite) => suite.failed);
  const isWrong = (item) => !isAside(item) && item.penalties.some(Boolean);
  const wrong = suites.findIndex(({ cases }) => cases?.some(isWrong));
  const list = showSuite([named, failed, wrong, 0].find((index) => index >= 0));
  if (named >= 0) bringIntoView(articles[active]);
  list?.restore(named >= 0 ? view : {});
}

// The browser would do nothing for a link to where the address already points.
function followClick(event) {
  const address = event.target.closest("a")?.getAttribute("href");
  if (!address || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  setAddress(address, true);
  follow(address);
}

function showCommand() {
  const commands = ticks.map(({ command }) => command).filter(Boolean);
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
addEventListener("click", followClick);
addEventListener("popstate", () => follow(location.hash));
byId("theme").addEventListener("click", switchTheme);
byId("show-keys").addEventListener("click", KEYS["?"]);
byId("copy").addEventListener("click", copyCommand);
byId("untick").addEventListener("click", () => {
  for (const own of ticks) own.clear();
  for (const box of document.querySelectorAll(".case > :checked")) box.checked = false;
});
history.scrollRestoration = "manual";
document.querySelectorAll("#overview .fitted").forEach(fitTable);
showCommand();
follow(location.hash);
