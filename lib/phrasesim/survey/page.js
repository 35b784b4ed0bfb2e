"use strict";

const byId = (id) => document.getElementById(id);
const study = JSON.parse(byId("study").textContent);
const storageKey = `phrasesim-survey-${study.version}-${study.key}`;
const WELCOME = -2;
const INSTRUCTIONS = -1;

let state = restore() ?? newState();
let shownAt = performance.now();

function shuffled(length) {
  const order = Array.from({ length }, (_, index) => index);
  for (let last = length - 1; last > 0; last--) {
    const other = Math.floor(Math.random() * (last + 1));
    [order[last], order[other]] = [order[other], order[last]];
  }
  return order;
}

function newState() {
  const bytes = crypto.getRandomValues(new Uint8Array(6));
  // The letter keeps a spreadsheet from reading an ID such as 12e345 as a number.
  const id = "p" + Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const trials = shuffled(study.items.length).map((item) => ({
    item,
    shown: shuffled(study.conditions.length),
    chosen: [],
    milliseconds: 0,
  }));
  return { id, screen: WELCOME, trials };
}

function restore() {
  try {
    return JSON.parse(localStorage.getItem(storageKey));
  } catch {
    return null;
  }
}

function store() {
  const now = performance.now();
  const trial = state.trials[state.screen];
  if (trial) trial.milliseconds += now - shownAt;
  shownAt = now;
  try {
    localStorage.setItem(storageKey, JSON.stringify(state));
  } catch {
    byId("no-storage").hidden = false;
  }
}

// Stimuli and consent enter the page only through here or textContent, so they stay text.
function element(tag, text = "", attributes = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, attributes);
}

function go(screen) {
  store();
  state.screen = screen;
  store();
  render();
}

function render() {
  const trial = state.trials[state.screen];
  const name = { [WELCOME]: "welcome", [INSTRUCTIONS]: "instructions" }[state.screen];
  const section = byId(name ?? (trial ? "trial" : "end"));
  for (const other of document.querySelectorAll("section")) other.hidden = other !== section;
  if (trial) renderTrial(trial);
  else if (!name) renderMeans();
  // Leaving and returning makes a screen reader announce a heading whose text has changed.
  document.activeElement?.blur();
  section.querySelector("h1").focus();
}

function renderTrial(trial) {
  const item = study.items[trial.item];
  byId("count").textContent = `Item ${state.screen + 1} of ${state.trials.length}`;
  Object.assign(byId("progress"), { max: state.trials.length, value: state.screen });
  byId("base").textContent = item.base;
  const buttons = trial.shown.map((variant) => {
    const button = element("button", "", { onclick: () => choose(trial, variant) });
    button.append(element("span", "", { className: "rank" }), element("span", item.variants[variant][1]));
    return button;
  });
  byId("choices").replaceChildren(...buttons);
  renderRanks(trial);
}

function renderRanks(trial) {
  trial.shown.forEach((variant, position) => {
    const button = byId("choices").children[position];
    const rank = trial.chosen.indexOf(variant) + 1;
    button.firstChild.textContent = rank || "";
    button.setAttribute("aria-pressed", rank > 0);
    button.setAttribute("aria-label", `${button.lastChild.textContent}, ${rank ? `rank ${rank}` : "not ranked"}`);
  });
  byId("status").textContent = `${trial.chosen.length} of ${trial.shown.length} ranked`;
  byId("next").disabled = trial.chosen.length < trial.shown.length;
}

function choose(trial, variant) {
  const at = trial.chosen.indexOf(variant);
  if (at < 0) trial.chosen.push(variant);
  else trial.chosen.splice(at, 1);
  store();
  renderRanks(trial);
}

function answers() {
  return state.trials.flatMap((trial) =>
    trial.shown.map((variant, position) => ({
      format_version: study.version,
      participant: state.id,
      task: study.task,
      item: study.items[trial.item].item,
      condition: study.items[trial.item].variants[variant][0],
      position: position + 1,
      rank: trial.chosen.indexOf(variant) + 1,
      time_ms: Math.round(trial.milliseconds),
    })),
  );
}

function renderMeans() {
  const rows = answers();
  const own = study.conditions.map(([code]) => {
    const ranks = rows.filter((row) => row.condition === code).map((row) => row.rank);
    return ranks.reduce((sum, rank) => sum + rank) / ranks.length;
  });
  const columns = [["You", own], ...study.others];
  const headings = ["Kind of phrase", ...columns.map(([name]) => name)];
  byId("columns").replaceChildren(...headings.map((text) => element("th", text, { scope: "col" })));
  byId("means").replaceChildren(
    ...study.conditions.map(([, name], index) => {
      const row = element("tr");
      const cells = columns.map(([, means]) => element("td", means[index].toFixed(2)));
      row.append(element("th", name, { scope: "row" }), ...cells);
      return row;
    }),
  );
}

function csvCell(value) {
  // A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
  const text = String(value).replace(/^(?=[=+\-@])/, "'");
  return /[",;\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function save() {
  const rows = answers();
  const lines = [Object.keys(rows[0]), ...rows.map(Object.values)].map((row) => row.map(csvCell).join(","));
  const text = lines.join("\r\n") + "\r\n";
  // Excel needs a byte-order mark to read anything beyond ASCII.
  const file = new Blob([/[^\0-\x7f]/.test(text) ? "\ufeff" : "", text], { type: "text/csv" });
  element("a", "", { href: URL.createObjectURL(file), download: `${study.task}-${state.id}.csv` }).click();
}

function restart() {
  if (!confirm("This erases the answers from this browser. Have you saved them?")) return;
  state = newState();
  go(WELCOME);
}

document.title = byId("title").textContent = study.title;
byId("consent").append(...study.consent.map((paragraph) => element("p", paragraph)));
byId("task-instructions").textContent = study.instructions;
byId("question").textContent = study.question;
byId("caption").textContent = `Mean ranks (1 = ${study.first})`;
byId("agree").onclick = () => go(INSTRUCTIONS);
byId("start").onclick = () => go(0);
byId("back").onclick = () => go(state.screen - 1);
byId("next").onclick = () => go(state.screen + 1);
byId("save").onclick = save;
byId("restart").onclick = restart;
// A second tab follows the first, rather than overwriting its answers with older ones.
addEventListener("storage", (event) => {
  if (event.key !== storageKey) return;
  state = restore() ?? state;
  render();
});
render();
