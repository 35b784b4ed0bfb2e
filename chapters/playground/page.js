// The controls and the drawing. What the reader types enters the page only as text.

const root = document.currentScript.closest(".playground");
const keepsAddress = document.currentScript.hasAttribute("data-keeps-address");
const stored = JSON.parse(root.querySelector("[type='application/json']").textContent);
root.querySelector(".pg-waiting").outerHTML = data.markup;
const form = root.querySelector("form");
const field = (name) => form.elements.namedItem(name);
const part = (name) => root.querySelector(`.pg-${name}`);
const CODES = data.conditions.map(([code]) => code);
const MEASURES = { euclidean: "Euclidean distance", cosine: "1 − cosine", correlation: "1 − correlation" };

function element(tag, className = "", ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function coloured(node, variant) {
  node.style.setProperty("--color", data.conditions[variant][2]);
  node.dataset.condition = CODES[variant];
  return node;
}

const chip = (variant) => coloured(element("span", "pg-chip", CODES[variant]), variant);
const chips = () => CODES.map((_, variant) => chip(variant));
const byRank = (ranks) => [...ranks.keys()].sort((a, b) => ranks[a] - ranks[b]);
const tiedWith = (ranks, variant) => [...ranks.keys()].filter((other) => ranks[other] === ranks[variant]);
const percent = (rank) => (100 * (rank - 0.5)) / CODES.length;

function ties(ranks) {
  const firsts = byRank(ranks).filter((variant) => tiedWith(ranks, variant)[0] === variant);
  return firsts.map((variant) => tiedWith(ranks, variant).map((other) => CODES[other]));
}

const orderOf = (ranks) => ties(ranks).map((codes) => codes.join(" = ")).join(", ");

function pairsRight(ranks, people) {
  let right = 0;
  for (const a of ranks.keys()) {
    for (let b = 0; b < a; b++) right += Math.sign(ranks[a] - ranks[b]) === Math.sign(people[a] - people[b]);
  }
  return right;
}

function addRow(group, name, isModel = true) {
  const title = element("span", "", name);
  if (isModel) title.prepend(Object.assign(element("input"), { type: "radio", name: "model", value: name }));
  const track = element("span", "pg-track", ...chips());
  track.setAttribute("role", "img");
  const row = element(isModel ? "label" : "div", "pg-row", title, track, element("span"));
  row.dataset.name = name;
  part(group).append(row);
  return [name, row];
}

function drawRow(row, { ranks, scores = [] }, people) {
  const [, track, count] = row.children;
  ranks.forEach((rank, variant) => {
    const tied = tiedWith(ranks, variant);
    const shift = tied.indexOf(variant) - (tied.length - 1) / 2;
    const mark = track.children[variant];
    mark.style.left = `calc(${percent(rank)}% + ${0.85 * shift} * var(--chip))`;
    Object.assign(mark.dataset, { rank, score: scores[variant] ?? "" });
  });
  track.setAttribute("aria-label", orderOf(ranks));
  count.textContent = people ? `${pairsRight(ranks, people)} of 6` : "";
}

// The words that differ from those in the same place of the base are bold.
function marked(phrase, base) {
  const words = phrase.flatMap((group, place) =>
    group.map((word, at) => {
      const same = (ARTICLES.includes(word) && place !== 1) || word === base[place].at(at - group.length);
      return same ? word : element("b", "", word);
    }),
  );
  return element("span", "pg-text", ...words.flatMap((word, at) => (at ? [" ", word] : [word])));
}

function drawCards(phrases, means) {
  const cards = byRank(means).map((variant) => {
    const [code, meaning] = data.conditions[variant];
    const note = `${meaning} · ${means[variant].toFixed(2)}`;
    const text = element("span", "", marked(phrases[code], phrases.base), element("small", "", note));
    return coloured(element("li", "", chip(variant), text), variant);
  });
  part("cards").replaceChildren(...cards);
}

function distanceText(score, distance) {
  // Rounding can leave a vector's cosine with itself a hair from 1.
  const value = distance === "euclidean" ? -score : Number((1 - score).toFixed(12));
  if (value === 0) return "0";
  return value < 0.001 || value >= 1000 ? value.toExponential(2) : value.toPrecision(3);
}

function drawLadder({ ranks, scores }, means, distance) {
  ranks.forEach((rank, variant) => {
    const place = tiedWith(ranks, variant).indexOf(variant);
    const [from, to] = [percent(byRank(means).indexOf(variant) + 1), percent(rank)];
    curves[variant].setAttribute("d", `M 0 ${from} C 55 ${from} 45 ${to} 100 ${to}`);
    Object.assign(rungs[variant].style, { top: `${to}%`, left: `calc(${0.85 * place} * var(--chip))` });
    numbers[variant].style.top = `${to}%`;
    numbers[variant].textContent = scores && !place ? distanceText(scores[variant], distance) : "";
  });
}

function verdict(model, ranks, people, phrases) {
  const counted = ["none", "one", "two", "three", "four", "five", "all"][pairsRight(ranks, people)];
  const sentences = [`${model} puts ${counted} of the six pairs of variants in people's order.`];
  const bag = (code) => phrases[code].flat().sort().join();
  const groups = ties(ranks).filter((codes) => codes.length > 1);
  if (groups.length) {
    const sameWords = groups.every((codes) => new Set(codes.map(bag)).size === 1);
    const reason = sameWords && ["Sum", "Product"].includes(model) ? ": the same words in another order" : "";
    sentences.push(`It ties ${groups.map((codes) => codes.join(" with ")).join(", and ")}${reason}.`);
  }
  return sentences.join(" ");
}

// Returns the phrase and its variants, or else nothing, once the page has said what is wrong.
function typedPhrases() {
  try {
    const phrases = variants(readScene(field("phrase").value));
    const lent = phrases.base.flat().filter((word) => plurals.has(word));
    part("problem").textContent = lent.map((word) => `The model has no vector for “${word}”, so the one for “${plurals.get(word)}” stands in.`).join(" ");
    return phrases;
  } catch (error) {
    if (!(error instanceof PhraseError)) throw error;
    const isUnknown = error instanceof UnknownWordError;
    if (isUnknown && moreWords.address && !moreWords.state) loadMoreWords(update);
    part("problem").textContent = isUnknown && moreWords.state === "loading" ? "Fetching more words…" : error.message;
    return null;
  }
}

function draw() {
  const phrases = typedPhrases();
  const item = phrases ? data.items.indexOf(textOf(phrases.base)) : -1;
  field("item").value = item;
  part("results").inert = !phrases;
  if (!phrases) return;

  const isOwn = item < 0;
  if (isOwn && !COMPOSITIONS[field("model").value]) field("model").value = "Sum";
  const [model, distance] = [field("model").value, field("distance").value];
  const means = isOwn ? data.average : data.people[item];
  const people = midranks(means);
  const judged = {};
  for (const name in COMPOSITIONS) judged[name] = judge(name, distance, phrases.base, CODES.map((code) => phrases[code]));
  if (!isOwn) for (const name in stored) judged[name] = { ranks: stored[name][item + 1] };

  drawRow(rows.People, { ranks: people });
  rows.People.firstChild.textContent = isOwn ? "People, on average" : "People";
  for (const name in judged) drawRow(rows[name], judged[name], people);
  drawCards(phrases, means);
  drawLadder(judged[model], means, distance);
  part("who").textContent = isOwn
    ? `Nobody ranked this phrase. These are mean ranks over all of the paper's ${data.items.length} items.`
    : `The mean ranks that ${data.participants} of them gave this item. Most alike is at the top.`;
  part("model").textContent = model;
  part("measure").textContent = judged[model].scores ? MEASURES[distance] : "stored ranks";
  part("verdict").textContent = verdict(model, judged[model].ranks, people, phrases);
  part("stored").hidden = isOwn;
  part("stored-note").hidden = !Object.keys(stored).length;
  part("stored-note").textContent = isOwn
    ? "Pick one of the paper's items to see the models that do not run in this page."
    : "Worked out beforehand, each by its own measure:";
}

// The address holds the choices, so that Back, a reload and a shared link all show the same.
const CHOICES = ["phrase", "model", "distance"];

function update() {
  draw();
  if (!keepsAddress || part("results").inert) return;
  const query = new URLSearchParams(CHOICES.map((name) => [name, field(name).value]));
  history.replaceState(history.state, "", `?${query}${location.hash}`);
}

function setPhrase(phrase) {
  field("phrase").value = phrase;
  update();
}

const rows = Object.fromEntries([
  addRow("computed", "People", false),
  ...Object.keys(COMPOSITIONS).map((name) => addRow("computed", name)),
  ...Object.keys(stored).map((name) => addRow("stored", name)),
]);
const curves = CODES.map((_, variant) => coloured(document.createElementNS(root.querySelector("svg").namespaceURI, "path"), variant));
const rungs = chips();
const numbers = CODES.map(() => element("small"));
root.querySelector("svg").append(...curves);
part("ladder").append(...rungs, ...numbers);
field("item").append(
  Object.assign(new Option(`Or pick one of the paper's ${data.items.length} items`, -1), { disabled: true }),
  ...data.items.map((phrase, item) => new Option(`Item ${item + 1}: ${phrase}`, item)),
);

form.onsubmit = (event) => event.preventDefault();
form.oninput = (event) => event.target === field("item") ? setPhrase(data.items[event.target.value]) : update();
field("surprise").onclick = () => setPhrase(randomPhrase());
field("phrase").value = data.items[0];
field("model").value = "Sum";
draw();
const asked = new URLSearchParams(keepsAddress ? location.search : "");
for (const name of CHOICES) if (asked.has(name)) field(name).value = asked.get(name);
draw();
