// A run's answers as a file, and the ways in which the file leaves the page.

// DataPipe gives up on a request after a minute.
const PATIENCE_MS = 65000;

function answers(run) {
  return run.trials.filter(isRanked).flatMap((trial) => {
    const { item, base, variants } = study.items[trial.item];
    return trial.shown.map((variant, position) => ({
      format_version: study.version,
      survey: study.survey,
      participant: run.id || run.code,
      run: run.code,
      task: study.task,
      // A new DataPipe experiment rejects any file without this column.
      trial_type: "ranking",
      items: study.items.length,
      item,
      condition: variants[variant][0],
      position: position + 1,
      rank: trial.chosen.indexOf(variant) + 1,
      time_ms: Math.round(trial.milliseconds),
      base,
      phrase: variants[variant][1],
    }));
  });
}

function csvCell(value) {
  // A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
  const text = String(value).replace(/^(?=[=+\-@])/, "'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function toCsv(run) {
  const rows = answers(run);
  const lines = [Object.keys(rows[0]), ...rows.map(Object.values)];
  return lines.map((cells) => cells.map(csvCell).join(",") + "\r\n").join("");
}

function crc32(bytes) {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

const bigEndian = (number, size) => Array.from({ length: size }, (_, at) => (number >>> (8 * (size - 1 - at))) & 255);

// The answers as capitals and digits, which no mail program or text box changes. io/pastes.py reads them.
function toBlock(run) {
  const bytes = [
    ...study.paste.design.match(/../g).map((hex) => parseInt(hex, 16)),
    ...new TextEncoder().encode(JSON.stringify([run.id || run.code, run.code]) + "\n"),
    ...run.trials.filter(isRanked).flatMap(({ item, milliseconds, shown, chosen }) => [
      ...bigEndian(item, 2),
      ...bigEndian(Math.round(milliseconds), 4),
      ...shown,
      ...shown.map((variant) => chosen.indexOf(variant) + 1),
    ]),
  ];
  const bits = [...bytes, ...bigEndian(crc32(bytes), 4)].map((byte) => byte.toString(2).padStart(8, "0")).join("");
  const base32 = bits.match(/.{1,5}/g).map((five) => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"[parseInt(five.padEnd(5, "0"), 2)]);
  const lines = base32.join("").match(/.{1,60}/g);
  return [`BEGIN PHRASESIM ${study.paste.version}`, ...lines, "END OF PHRASESIM", ""].join("\n");
}

// The name leaves out the ID, since folders and logs show names to more people than contents.
const fileName = (run, suffix = "") => `${study.task}-${run.code}${suffix}.csv`;

function download(run) {
  const text = toCsv(run);
  // Excel needs a byte-order mark to read anything beyond ASCII.
  const file = new Blob([/[^\0-\x7f]/.test(text) ? "\ufeff" : "", text], { type: "text/csv" });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = fileName(run);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), MINUTE_MS);
}

// Returns "" if DataPipe has the answers, and otherwise the reason why not.
async function post(run, filename) {
  try {
    const response = await fetch(study.datapipe.address, {
      method: "POST",
      headers: { "Content-Type": "application/json", Accept: "*/*" },
      body: JSON.stringify({ experimentID: study.datapipe.experiment, filename, data: toCsv(run) }),
      signal: AbortSignal.timeout?.(PATIENCE_MS),
    });
    // 202 means that DataPipe holds the file and will store it later: it must not be sent again.
    if (response.status === 201 || response.status === 202) return "";
    const reply = await response.json().catch(() => null);
    return String(reply?.error || `status ${response.status}`);
  } catch {
    return "no connection";
  }
}

async function upload(run) {
  const failure = await post(run, fileName(run));
  // The code was OSF_FILE_EXISTS at first. The file there may be an earlier or shorter copy, so
  // this one goes under a new name, and the reader counts the run once.
  return failure.endsWith("FILE_EXISTS") ? post(run, fileName(run, `-${randomHex(3)}`)) : failure;
}
