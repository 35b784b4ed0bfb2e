// The words that the page knows: their vectors, and whether each can be a noun, an adjective or a verb.

const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)).buffer;

// Each vector is a row of 16-bit floats.
const halvesOf = new Map();
const kindsOf = new Map();
const takeAn = new Set();
// Nouns that have no vector of their own, and the plurals that lend them one.
const plurals = new Map();

function learn(vocabulary) {
  const halves = new Uint16Array(bytesOf(vocabulary.vectors));
  vocabulary.words.split(" ").forEach((word, row) => halvesOf.set(word, halves.subarray(row * data.dim, (row + 1) * data.dim)));
  for (const [kinds, words] of Object.entries(vocabulary.kinds)) words.split(" ").forEach((word) => kindsOf.set(word, kinds));
  vocabulary.takeAn.forEach((word) => takeAn.add(word));
  Object.entries(vocabulary.plurals).forEach((pair) => plurals.set(...pair));
}

learn(data.vocabulary);
const [isNoun, isAdjective, isVerb] = [..."njv"].map((kind) => (word) => kindsOf.get(word)?.includes(kind));

// On the site, the rarer words are in a second script. A notebook's output has no such file.
const moreWords = { address: document.currentScript.src.replace(/\.js\b/, "-words.js"), state: "" };

function loadMoreWords(then) {
  const finish = (state) => {
    moreWords.state = state;
    then();
  };
  const script = Object.assign(document.createElement("script"), { src: moreWords.address });
  script.onerror = () => finish("failed");
  script.onload = () => {
    learn(window.PLAYGROUND_WORDS);
    finish("loaded");
  };
  moreWords.state = "loading";
  document.head.append(script);
}
