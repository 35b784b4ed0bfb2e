// One person's run through the survey, and the ID that a link gives them.

const study = JSON.parse(document.getElementById("study").textContent);
const INSTRUCTIONS = -1;

const ID_NAMES = ["prolificpid", "id", "pid", "participant", "participantid", "studentid", "workerid"];
// What a system leaves in a link that it did not fill in: {{%PROLIFIC_PID%}}, ${e://Field/id}, [ID].
const PLACEHOLDER = /^([{[<$%*]|@X@)|^(null|undefined)$/;

// Whether the address has a place for an ID, and the ID that is there, if any.
let linkAsksId, linkedId;

const namesId = (name) => ID_NAMES.includes(name.toLowerCase().replace(/^amp;|[^a-z]/g, ""));
// A plus sign belongs to the ID, as in an e-mail address.
const query = () => [...new URLSearchParams(location.search.replaceAll("+", "%2B"))];

function readAddress() {
  const isProlific = ([name]) => /prolific/i.test(name);
  const given = query().filter(([name]) => namesId(name)).sort((a, b) => isProlific(b) - isProlific(a));
  linkAsksId = given.length > 0;
  linkedId = given.map(([, id]) => cleanId(id)).find((id) => id && !PLACEHOLDER.test(id)) ?? "";
}

// The ID leaves the address too, or Back or a reload would give it to the next person.
function dropLinkedId() {
  if (!linkedId) return;
  const rest = query().filter(([name]) => !namesId(name));
  history.replaceState(null, "", `?${new URLSearchParams([...rest, ["id", ""]])}`);
  readAddress();
}

function cleanId(text) {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim().slice(0, 100);
}

function shuffled(length) {
  const order = Array.from({ length }, (_, index) => index);
  for (let last = length - 1; last > 0; last--) {
    const other = Math.floor(Math.random() * (last + 1));
    [order[last], order[other]] = [order[other], order[last]];
  }
  return order;
}

function randomHex(bytes) {
  const random = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(random, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function newRun() {
  const trials = shuffled(study.items.length).map((item) => ({
    item,
    shown: shuffled(study.conditions.length),
    chosen: [],
    milliseconds: 0,
  }));
  return {
    // The letter keeps a spreadsheet from reading a code such as 12e345 as a number.
    code: "p" + randomHex(6),
    id: "",
    // What opens the run again, and whether its owner asked to do without that.
    returnCode: "",
    ownDevice: false,
    agreed: false,
    sends: Boolean(study.datapipe),
    screen: INSTRUCTIONS,
    trials,
    // "saved", "copied" or "sent", once the answers as they stand have left the page.
    handedIn: "",
    // Why the last attempt to send failed, and whether there has been any attempt.
    failure: "",
    posted: false,
  };
}

const isRanked = (trial) => trial.chosen.length === trial.shown.length;
const isFinished = (run) => run.trials.every(isRanked);
// Where answers are to be sent, saving takes the place of that only once sending has failed.
const isHandedIn = ({ handedIn, screen, trials, sends, failure }) =>
  Boolean(handedIn) && screen === trials.length && (!sends || handedIn === "sent" || Boolean(failure));
