// The runs that a browser keeps, and who may open them. docs/collecting.md gives the rules.

const MINUTE_MS = 60000;
const IDLE_MS = 10 * MINUTE_MS;
const EXPIRY_MS = 30 * MINUTE_MS;
// Earlier pages gave no return code, so a run of theirs that has no ID has nothing to be known by.
const WORD_FOR_NO_CODE = "mine";

// Version 3 has a place for each run. Version 2 had one for each ID in a link, and 1 one in all.
const placeOf = (name) => [name, study.survey, study.datapipe?.experiment, ""].join("-");
const RUNS = placeOf("phrasesim-survey-3");
const VERSION_2_RUNS = placeOf("phrasesim-survey-2");
const VERSION_1_RUNS = study.version1Keys.map((digest) => `phrasesim-survey-1-${digest}`);

const keyOf = (run) => RUNS + run.code;

// Returns whether the browser allowed it.
function write(key, run) {
  try {
    localStorage.setItem(key, JSON.stringify(run));
    return true;
  } catch {
    return false;
  }
}

function forget(key) {
  try {
    localStorage.removeItem(key);
  } catch {
    // A browser that keeps nothing has nothing to erase.
  }
}

function read(key) {
  try {
    const run = JSON.parse(localStorage.getItem(key));
    return run.trials ? run : null;
  } catch {
    return null;
  }
}

// The runs of every survey on this site, each with its key.
function allRuns() {
  try {
    const keys = Object.keys(localStorage).filter((key) => /^phrasesim-survey-[123]-/.test(key));
    return keys.map((key) => [key, read(key)]).filter(([, run]) => run);
  } catch {
    return [];
  }
}

// Version 2 did not record whether the run was to be sent, but its key has DataPipe's experiment.
const withSends = (key, run) => ({ sends: !/^phrasesim-survey-2-\w+--/.test(key), ...run });

// Only a run that has been handed in is ever erased without its owner's word.
function eraseHandedIn(olderThan = -Infinity) {
  for (const [key, run] of allRuns().filter(([key, run]) => isHandedIn(withSends(key, run)))) {
    // Version 2 kept no time, so its runs count from when this page first meets them.
    if (Date.now() - (run.touched ?? Date.now()) > olderThan) forget(key);
    else if (!run.touched) write(key, { ...run, touched: Date.now() });
  }
}

// This survey's runs in today's form, those with most items ranked first.
function waitingRuns() {
  const runs = allRuns().flatMap(([key, run]) => {
    if (run.trials.length !== study.items.length) return [];
    if (key === keyOf(run)) return [run];
    const older = { ...newRun(), returnCode: "", formerKey: key };
    if (key === VERSION_2_RUNS || key === VERSION_2_RUNS + run.id) return [{ ...older, ...run }];
    if (!VERSION_1_RUNS.includes(key) || run.screen < INSTRUCTIONS) return [];
    // Version 1 took no ID and sent nothing, so under other terms its participant is asked again.
    const agreed = study.standard && !linkAsksId;
    return [{ ...older, code: run.id, agreed, screen: run.screen, trials: run.trials }];
  });
  return runs.sort((a, b) => b.trials.filter(isRanked).length - a.trials.filter(isRanked).length);
}

const hasNoCode = (run) => !run.returnCode && !run.id && !isHandedIn(run);

// Classmates know one another's IDs, so an ID no longer opens a run that has been handed in.
function opens(typed, run) {
  const plain = (text) => text.toLowerCase().replace(/\s/g, "");
  const takesId = !isHandedIn(run) || !run.returnCode;
  const keys = [run.returnCode, takesId && run.id, hasNoCode(run) && WORD_FOR_NO_CODE];
  return keys.filter(Boolean).map(plain).includes(plain(typed));
}

// Two letters and two digits, none of which looks like another.
function newReturnCode() {
  const pick = (signs) => signs[crypto.getRandomValues(new Uint32Array(1))[0] % signs.length];
  const [letters, digits] = ["ACDEFHJKMNPRTVWXY", "2345679"];
  const code = [letters, letters, digits, digits].map(pick).join("");
  return waitingRuns().some((run) => opens(code, run)) ? newReturnCode() : code;
}

// Returns whether the browser allowed it. A run of an earlier version moves to its new place.
function keep(run) {
  run.touched = Date.now();
  const { formerKey, ...kept } = run;
  const allowed = write(keyOf(run), kept);
  if (allowed && formerKey) {
    forget(formerKey);
    delete run.formerKey;
  }
  return allowed;
}
