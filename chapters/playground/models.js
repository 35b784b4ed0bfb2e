// The models of models/composition.py and networks.py, and the distances of scorers.py.

const raeWeights = new Float32Array(bytesOf(data.raeWeights));
const raeBias = Array.from(new Float32Array(bytesOf(data.raeBias)));

// A 16-bit float: a sign, five bits of exponent and ten of fraction.
function fromHalf(bits) {
  const sign = bits >> 15 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  return exponent ? sign * (1 + fraction) * 2 ** (exponent - 15) : sign * fraction * 2 ** -14;
}

function vectorOf(word) {
  return Array.from(halvesOf.get(word), (bits) => fromHalf(bits) * data.scale);
}

const add = (x, y) => x.map((value, at) => value + y[at]);
const multiply = (x, y) => x.map((value, at) => value * y[at]);
const dot = (x, y) => x.reduce((sum, value, at) => sum + value * y[at], 0);
const tanh = (x) => x.map(Math.tanh);

function unitLength(x) {
  const length = Math.sqrt(dot(x, x)) || 1;
  return x.map((value) => value / length);
}

function centred(x) {
  const mean = x.reduce((sum, value) => sum + value) / x.length;
  return x.map((value) => value - mean);
}

// p = tanh(W [x; y] + b): Gershman & Tenenbaum, eq. 1.
function raeParent(x, y) {
  const children = [...x, ...y];
  return tanh(raeBias.map((bias, row) => bias + dot(children, raeWeights.subarray(row * children.length))));
}

// Sorted, so that rounding cannot tell two arrangements of the same words apart.
const overBag = (combine) => (phrase) => phrase.flat().sort().map(vectorOf).reduce(combine);

// ((a (young woman)) ((in (front of)) (an (old man))))
function overTree(combine, leaf = vectorOf) {
  const rightBranching = (nodes) => nodes.reduceRight((right, left) => combine(left, right));
  return (phrase) => rightBranching(phrase.map((words) => rightBranching(words.map(leaf))));
}

const COMPOSITIONS = {
  "Sum": overBag(add),
  "Syntactic sum": overTree((x, y) => tanh(add(x, y))),
  "Product": overBag(multiply),
  "Syntactic product": overTree((x, y) => tanh(multiply(x, y))),
  "RAE": overTree(raeParent, (word) => unitLength(vectorOf(word))),
};

const cosine = (x, y) => dot(unitLength(x), unitLength(y));

const SIMILARITIES = {
  euclidean: (x, y) => -Math.hypot(...x.map((value, at) => value - y[at])),
  cosine,
  correlation: (x, y) => cosine(centred(x), centred(y)),
};

// As stats.midranks: values closer than rounding could explain share the mean of their ranks.
function midranks(values) {
  const tolerance = data.tieTolerance * Math.max(...values.map(Math.abs));
  const ascending = [...values].sort((a, b) => a - b);
  const groups = [[ascending[0]]];
  for (const value of ascending.slice(1)) {
    if (value - groups.at(-1).at(-1) > tolerance) groups.push([]);
    groups.at(-1).push(value);
  }
  return values.map((value) => {
    const group = groups.find((members) => members.includes(value));
    return ascending.indexOf(group[0]) + (group.length + 1) / 2;
  });
}

function judge(model, distance, base, others) {
  const compose = COMPOSITIONS[model];
  const vector = compose(base);
  const scores = others.map((phrase) => SIMILARITIES[distance](vector, compose(phrase)));
  return { scores, ranks: midranks(scores.map((score) => -score)) };
}
