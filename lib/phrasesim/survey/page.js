// The screens. Stimuli, consent and IDs enter the page only as textContent, so they stay text.

const DOUBLE_TAP_MS = 500;
const CONFIRMATION_MS = 2000;
const MAY_HAVE_ARRIVED =
  "You pressed Send, so the answers may have arrived or be on their way. Erasing them here does not stop that. " +
  "To withdraw them, ask the person who runs the study.";

const byId = (id) => document.getElementById(id);

let run;
// Whether the page is asking if the visitor has a run waiting.
let asking;
// Whether the browser holds the run that is on show.
let isKept;
// "stop" or "clear", while the page asks whether to erase.
let stopping;
let sending;
let shownAt;
let lastTap;

// Hidden screens are emptied too, since Back can bring the page out of the browser's memory.
function begin(mayAsk = true) {
  eraseHandedIn(EXPIRY_MS);
  run = newRun();
  asking = mayAsk && candidates().length > 0;
  stopping = sending = isKept = false;
  for (const id of ["id", "text", "key"]) byId(id).value = "";
  for (const id of ["choices", "means", "outcome", "completion-code", "no-match", "given-id"]) byId(id).replaceChildren();
  byId("erased").hidden = true;
  show();
}

// Someone who comes by a link of their own is not asked about runs that cannot be theirs.
const candidates = () => waitingRuns().filter((run) => !linkedId || run.id === linkedId || hasNoCode(run));

// The only runs that a button opens: the link is its owner's key, or the owner asked for no key.
function runWithoutKey() {
  const isLinked = (run) => linkedId && run.id === linkedId && !isHandedIn(run);
  return candidates().find((run) => run.ownDevice || isLinked(run));
}

function screenName() {
  if (asking) return "earlier";
  if (!run.agreed) return "welcome";
  if (stopping) return "stopping";
  if (run.screen === INSTRUCTIONS) return "instructions";
  return run.screen < run.trials.length ? "trial" : "end";
}

function store() {
  const now = performance.now();
  if (screenName() === "trial") run.trials[run.screen].milliseconds += now - shownAt;
  shownAt = now;
  if (run.agreed) isKept = byId("no-storage").hidden = keep(run);
}

function go(screen) {
  store();
  run.screen = screen;
  stopping = false;
  store();
  show();
}

function element(tag, text = "", attributes = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, attributes);
}

function show() {
  const name = screenName();
  for (const section of document.querySelectorAll("section")) section.hidden = section.id !== name;
  byId("stop").hidden = !run.agreed || Boolean(stopping);
  byId("text").hidden = true;
  byId("leaving").hidden = !isKept || Boolean(stopping);
  byId("own-device").checked = run.ownDevice;
  for (const place of document.querySelectorAll(".return-code")) place.textContent = run.returnCode;
  ({ earlier: showEarlier, welcome: showWelcome, trial: showTrial, end: showEnd, stopping: showStopping })[name]?.();
  shownAt = performance.now();
  scrollTo(0, 0);
  // Leaving and returning makes a screen reader announce a heading whose text has changed.
  document.activeElement?.blur();
  byId(name).querySelector("h1").focus({ preventScroll: true });
}

// Nothing here says whose a run is, or how far it got.
function showEarlier() {
  byId("continue").hidden = !runWithoutKey();
  byId("return").hidden = Boolean(linkedId && runWithoutKey());
  byId("no-code").hidden = !candidates().some(hasNoCode);
}

function showWelcome() {
  const consent = linkAsksId ? study.consentWithId : study.consent;
  byId("consent").replaceChildren(...consent.map((paragraph) => element("p", paragraph, { dir: "auto" })));
  byId("linked-id").hidden = !linkedId;
  byId("given-id").textContent = linkedId;
  byId("no-linked-id").hidden = !linkAsksId || Boolean(linkedId);
  byId("id").required = (study.askId || linkAsksId) && !linkedId;
  byId("asked-id").hidden = !byId("id").required;
  byId("returning").hidden = !candidates().length;
}

function showTrial() {
  const trial = run.trials[run.screen];
  const item = study.items[trial.item];
  byId("count").textContent = `Item ${run.screen + 1} of ${run.trials.length}`;
  Object.assign(byId("progress"), { max: run.trials.length, value: run.screen });
  byId("base").textContent = item.base;
  byId("next").textContent = run.screen === run.trials.length - 1 ? "Finish" : "Next";
  const buttons = trial.shown.map((variant) => {
    const button = element("button", "", { dir: "auto", onclick: (event) => isSecondTap(event) || choose(trial, variant) });
    button.append(element("span", "", { className: "rank" }), element("span", item.variants[variant][1]));
    return button;
  });
  byId("choices").replaceChildren(...buttons);
  showRanks(trial);
}

function showRanks(trial) {
  trial.shown.forEach((variant, position) => {
    const button = byId("choices").children[position];
    const rank = trial.chosen.indexOf(variant) + 1;
    button.firstChild.textContent = rank || "";
    button.setAttribute("aria-pressed", rank > 0);
    button.setAttribute("aria-label", `${button.lastChild.textContent}, ${rank ? `rank ${rank}` : "not ranked"}`);
  });
  byId("status").textContent = `${trial.chosen.length} of ${trial.shown.length} ranked`;
  byId("next").disabled = !isRanked(trial);
}

// A double tap would give a rank and take it away again. A key's click has no `detail`.
function isSecondTap(event) {
  const [previous, now] = [lastTap, performance.now()];
  lastTap = event.detail ? { button: event.currentTarget, at: now } : null;
  return Boolean(lastTap) && previous?.button === lastTap.button && now - previous.at < DOUBLE_TAP_MS;
}

function choose(trial, variant) {
  const at = trial.chosen.indexOf(variant);
  if (at < 0) trial.chosen.push(variant);
  else trial.chosen.splice(at, 1);
  run.handedIn = run.failure = "";
  store();
  showRanks(trial);
}

function outcome() {
  const { failure } = run;
  if (sending) return "Sending…";
  if (run.handedIn === "sent") return "Your answers were sent.";
  const notSent = failure ? `Your answers could not be sent (${failure}). ` : "";
  if (run.posted && !failure && !run.handedIn) return "These answers may not have arrived. Sending twice does no harm.";
  if (study.datapipe && !failure) return run.handedIn && `You have ${run.handedIn} your answers, but not yet sent them.`;
  const handIn = "to the person who runs the study";
  if (run.handedIn === "saved") {
    return `${notSent}Saved as ${fileName(run)}. Give that file ${handIn}. If it is not in your downloads, copy the answers as text.`;
  }
  if (run.handedIn === "copied") return `${notSent}Copied. Paste all of the text into a message ${handIn}.`;
  return notSent && `${notSent}They are still here: save them and give the file ${handIn}, or try again.`;
}

function showEnd() {
  const { failure } = run;
  const canSend = Boolean(study.datapipe) && run.handedIn !== "sent";
  const done = isHandedIn(run);
  const complete = done && isFinished(run);
  byId("end-title").textContent = done ? "Thank you" : "One step is left";
  byId("end-request").textContent = canSend ? "Send your answers to finish." : "Save your answers, and hand in the file.";
  byId("end-request").hidden = done || Boolean(failure);
  byId("outcome").textContent = outcome();
  byId("outcome").classList.toggle("good", !failure);
  byId("send").hidden = !canSend;
  byId("send").textContent = failure ? "Try to send again" : "Send my answers";
  byId("send").classList.toggle("go", !failure);
  byId("save").classList.toggle("go", !run.handedIn && (!canSend || Boolean(failure)));
  byId("code").hidden = !complete || Boolean(study.completionUrl);
  byId("completion-code").textContent = run.code;
  byId("complete").hidden = !complete || !study.completionUrl;
  byId("clear").hidden = !done;
  byId("stop").hidden = done;
  // Other people's ranks appear only when the participant's own can no longer change.
  byId("reopen").hidden = complete || sending;
  byId("comparison").hidden = !complete;
  if (complete) showMeans();
}

function showMeans() {
  const rows = answers(run);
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
      row.append(element("th", name, { scope: "row", dir: "auto" }), ...cells);
      return row;
    }),
  );
}

function showStopping() {
  const ranked = run.trials.filter(isRanked).length;
  const warnings = {
    "": "Your latest answers have not been handed in. Erasing them cannot be undone.",
    saved: "Check first that the file is in your downloads. Erasing leaves that file where it is, so on a shared computer, delete it once you have handed it in.",
    copied: "Check first that you have pasted the text where it should go.",
    sent: "This erases them from this browser. To withdraw what you sent, ask the person who runs the study.",
  };
  const mayHaveArrived = run.posted && run.handedIn !== "sent";
  const sentences = mayHaveArrived ? [run.handedIn && warnings[run.handedIn], MAY_HAVE_ARRIVED] : [warnings[run.handedIn]];
  byId("erasing").textContent = sentences.join(" ").trim();
  byId("hand-in-part").textContent = `Hand in the ${ranked} that I ranked`;
  byId("hand-in-part").hidden = !ranked || run.screen === run.trials.length;
}

function handedIn(way) {
  if (run.handedIn !== "sent") run.handedIn = way;
  store();
  if (screenName() === "end") showEnd();
}

function save() {
  download(run);
  handedIn("saved");
}

async function copy() {
  Object.assign(byId("text"), { value: toBlock(run), hidden: false }).select();
  try {
    await navigator.clipboard.writeText(byId("text").value);
    handedIn("copied");
  } catch {
    byId("outcome").textContent = "Select all of the text below, and copy it.";
  }
}

async function send() {
  if (sending) return;
  const code = run.code;
  sending = run.posted = true;
  store();
  showEnd();
  const reason = await upload(run);
  // The participant may have erased the run in the meantime.
  if (run.code !== code) return;
  [sending, run.failure] = [false, reason];
  if (!reason) run.handedIn = "sent";
  store();
  show();
  if (reason || !study.completionUrl || !isFinished(run)) return;
  setTimeout(() => screenName() === "end" && location.assign(study.completionUrl), CONFIRMATION_MS);
}

function agree(event) {
  event.preventDefault();
  Object.assign(run, { agreed: true, id: linkedId || cleanId(byId("id").value) });
  enter();
}

function enter() {
  if (run.agreed) {
    eraseHandedIn();
    run.returnCode ||= newReturnCode();
    dropLinkedId();
  }
  asking = false;
  byId("id").value = byId("key").value = "";
  shownAt = performance.now();
  go(run.screen);
}

function resume(found) {
  if (!found) return begin();
  run = found;
  enter();
}

function resumeByKey(event) {
  event.preventDefault();
  eraseHandedIn(EXPIRY_MS);
  const found = waitingRuns().find((run) => opens(byId("key").value, run));
  if (found) return resume(found);
  byId("no-match").textContent =
    "No answers here go with that. Answers that were handed in open only with the return code, and only for a short while.";
}

function disownLink() {
  dropLinkedId();
  begin(false);
}

// The link's ID is somebody else's if it has a run that the visitor has just disowned.
function startAnew() {
  if (candidates().some((run) => run.id === linkedId)) dropLinkedId();
  begin(false);
}

function setAside() {
  if (screenName() === "trial") store();
  begin();
}

function watchTheClock() {
  eraseHandedIn(EXPIRY_MS);
  const isIdle = !run.ownDevice && Date.now() - run.touched > IDLE_MS;
  if (isKept && (isIdle || !read(keyOf(run)))) begin();
}

function askToStop(event) {
  store();
  stopping = event.target.id;
  show();
}

function erase() {
  const notice = ["The answers have been erased from this browser."];
  if (run.posted && run.handedIn !== "sent") notice.push(MAY_HAVE_ARRIVED);
  forget(keyOf(run));
  begin(false);
  byId("erased").textContent = notice.join(" ");
  byId("erased").hidden = false;
}

// The second tap of a double tap would land on whatever the new screen has in that place.
function shield(event) {
  if (!event.detail || !event.target.closest("button") || event.target.closest("#choices")) return;
  const cover = element("div", "", { className: "shield", onmousedown: (tap) => tap.preventDefault() });
  Object.assign(cover.style, { left: `${event.clientX}px`, top: `${event.clientY}px` });
  document.body.append(cover);
  setTimeout(() => cover.remove(), DOUBLE_TAP_MS);
}

// A second tab follows the first, rather than overwriting its answers with older ones.
function followOtherTab({ key, oldValue, newValue }) {
  if (!isKept) return;
  const stored = read(keyOf(run));
  const anotherHasBegun = key?.startsWith(RUNS) && key !== keyOf(run) && !oldValue && newValue;
  if (!stored || (anotherHasBegun && !run.ownDevice)) return begin();
  if (key !== keyOf(run)) return;
  run = stored;
  show();
}

// A link is a key only when it is followed. Back or a reload may be the next person's doing.
function arrive(how) {
  readAddress();
  const hasRun = waitingRuns().some((run) => run.id === linkedId);
  if (how === "back_forward" || (how === "reload" && hasRun)) dropLinkedId();
  begin();
}

document.title = byId("title").textContent = study.title;
byId("task-instructions").textContent = study.instructions;
byId("question").textContent = study.question;
byId("caption").textContent = `Mean ranks (1 = ${study.first})`;
if (study.completionUrl) byId("complete").href = study.completionUrl;

const actions = {
  "continue": () => resume(runWithoutKey()),
  "new-person": startAnew,
  "returning": () => begin(),
  "pause": setAside,
  "not-me": disownLink,
  "start": () => go(0),
  "back": () => go(run.screen - 1),
  "next": () => go(run.screen + 1),
  "reopen": () => go(isFinished(run) ? run.trials.length - 1 : run.trials.findIndex((trial) => !isRanked(trial))),
  "hand-in-part": () => go(run.trials.length),
  "carry-on": () => go(run.screen),
  "stop": askToStop,
  "clear": askToStop,
  erase,
  save,
  copy,
  send,
};
for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
byId("agreement").onsubmit = agree;
byId("return").onsubmit = resumeByKey;
byId("own-device").onchange = (event) => {
  run.ownDevice = event.target.checked;
  store();
};
byId("text").oncopy = () => handedIn("copied");
addEventListener("click", shield);
addEventListener("storage", followOtherTab);
addEventListener("pagehide", setAside);
addEventListener("pageshow", (event) => event.persisted && arrive("back_forward"));
setInterval(watchTheClock, MINUTE_MS / 4);
// Time spent in another tab or app is not time spent on the item.
document.addEventListener("visibilitychange", () => {
  watchTheClock();
  if (!document.hidden) shownAt = performance.now();
  else if (screenName() === "trial") store();
});
arrive(performance.getEntriesByType("navigation")[0]?.type);
