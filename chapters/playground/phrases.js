// A typed phrase and its four variants, by the rules of datasets/stimuli.py.

const ARTICLES = ["a", "an", "the"];
const PREPOSITIONS = Object.keys(data.converses).sort((a, b) => b.length - a.length);

class PhraseError extends Error {}
class UnknownWordError extends PhraseError {}

const quoted = (words, joint) => words.map((word) => `“${word}”`).join(joint);

// "Fly" is a noun in "a red fly" and a verb in "red birds fly", as "flies" is in "a bird flies".
function endsInVerb(words) {
  const [before, last] = words.slice(-2);
  if (words.length < 2 || !isVerb(last)) return false;
  if (!isNoun(last) || (isVerb(before) && !isNoun(before) && !isAdjective(before))) return true;
  if (words.length > 2) return isNoun(before) && (!isAdjective(before) || /(s|ing)$/.test(last));
  return !isAdjective(before) && /(s|ing)$/.test(last);
}

function readThing(text) {
  const words = text.split(" ");
  const article = ARTICLES.includes(words[0]) ? words.shift() : "";
  const verbs = [];
  while (endsInVerb(words)) verbs.unshift(words.pop());
  const advice = verbs.length ? [`drop the verb ${quoted([verbs.join(" ")])}`] : [];
  const [adjective, noun] = words;
  if (words.length === 1) {
    advice.push(isNoun(adjective) ? `add an adjective before ${quoted(words)}` : `add a noun after ${quoted(words)}`);
  } else if (words.length !== 2 || words.some((word) => ARTICLES.includes(word))) {
    throw new PhraseError(`“${text}” should be one adjective and one noun, like “a red apple”.`);
  } else {
    if (!isAdjective(adjective)) advice.push(`put an adjective in place of “${adjective}”`);
    if (!isNoun(noun)) advice.push(`put a noun in place of “${noun}”`);
  }
  if (advice.length) throw new PhraseError(`In “${text}”, ${advice.join(" and ")}, as in “a red apple”.`);
  return { article, adjective, noun };
}

function requireKnown(words) {
  const unknown = [...new Set(words)].filter((word) => !kindsOf.has(word));
  if (!unknown.length) return;
  const names = quoted(unknown, " or ");
  const singularOf = (word) => [word.replace(/s$/, ""), word.replace(/es$/, ""), word.replace(/ies$/, "y")].find((guess) => isNoun(guess) && !isVerb(guess));
  const singulars = unknown.map(singularOf).filter(Boolean);
  const advice = `Try ${singulars.length ? quoted(singulars, " and ") : "another word"}.`;
  throw new UnknownWordError(
    moreWords.state === "loaded"
      ? `The language model has no vector for ${names}: it learned only the commoner words of its corpus. ${advice}`
      : `This page has only the commonest words, and no vector for ${names}. ${advice}`,
  );
}

function readScene(text) {
  const phrase = (text.normalize().toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join(" ");
  const preposition = PREPOSITIONS.find((name) => phrase.includes(` ${name} `));
  if (!preposition) {
    throw new PhraseError(
      "Write two things, with a preposition between them that has an opposite: on, under, above, " +
        "below, in front of, behind, to the left of. For example, “a tiny mouse on a huge hat”.",
    );
  }
  const at = phrase.indexOf(` ${preposition} `);
  const things = [phrase.slice(0, at), phrase.slice(at + preposition.length + 2)];
  requireKnown(things.join(" ").split(" "));
  const [first, second] = things.map(readThing);
  if (first.adjective === second.adjective || first.noun === second.noun) {
    throw new PhraseError("Use two different adjectives and two different nouns, or swapping them changes nothing.");
  }
  return { first, preposition, second };
}

// The noun decides whether there is an article, and the adjective whether it is "a" or "an".
function wordsOf({ article, adjective, noun }) {
  if (!article) return [adjective, noun];
  if (article === "the") return [article, adjective, noun];
  return [takeAn.has(adjective) ? "an" : "a", adjective, noun];
}

// A phrase is three lists of words: a thing, the preposition, and the other thing.
function variants({ first, preposition, second }) {
  const phrase = (a, relation, b) => [wordsOf(a), relation.split(" "), wordsOf(b)];
  const converse = data.converses[preposition];
  const firstSwapped = { ...first, adjective: second.adjective };
  const secondSwapped = { ...second, adjective: first.adjective };
  return {
    base: phrase(first, preposition, second),
    M: phrase(second, converse, first),
    P: phrase(first, converse, second),
    A: phrase(firstSwapped, preposition, secondSwapped),
    N: phrase(secondSwapped, preposition, firstSwapped),
  };
}

const textOf = (phrase) => phrase.flat().join(" ");

function randomPhrase() {
  const two = (words) => {
    const left = [...words];
    return [0, 1].map(() => left.splice(Math.floor(Math.random() * left.length), 1)[0]);
  };
  const [adjectives, nouns] = [two(data.adjectives), two(data.things)];
  const [first, second] = [0, 1].map((at) => ({ article: "a", adjective: adjectives[at], noun: nouns[at] }));
  const [preposition] = two(["on", "under", "above", "in front of", "behind"]);
  return textOf(variants({ first, preposition, second }).base);
}
