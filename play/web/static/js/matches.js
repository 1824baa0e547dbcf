// Wins, saved matches, and opening a record.

import { get } from "./api.js";
import { complain, showDialog } from "./dialogs.js";
import { el } from "./dom.js";
import { settings } from "./settings.js";
import { opponentName, plain, t } from "./words.js";

const USUAL_COUNTS = [1, 2, 3];
const MAX_RECORD_BYTES = 1024 * 1024;

function winsTable({ opponents, statistics }) {
  const counts = [...new Set([...USUAL_COUNTS, ...statistics.map((line) => line.computers)])].sort();
  const labels = [...new Set([...opponents, ...statistics.map((line) => line.opponent)])];
  const cell = (label, count) => {
    const line = statistics.find(({ opponent, computers }) => opponent === label && computers === count);
    return el("td", { title: line && t("stats.won", line) }, line ? [el("b", {}, line.won), ` / ${line.played}`] : "–");
  };
  return el(
    "table",
    { class: "wins" },
    el(
      "thead",
      {},
      el(
        "tr",
        {},
        el("th", {}, t("setup.computers")),
        counts.map((n) => el("th", { scope: "col" }, n)),
      ),
    ),
    el(
      "tbody",
      {},
      labels.map((label) =>
        el(
          "tr",
          {},
          el("th", { scope: "row" }, opponentName(label)),
          counts.map((count) => cell(label, count)),
        ),
      ),
    ),
  );
}

function matchLine(match) {
  const when = new Date(match.played).toLocaleString(settings.language, { dateStyle: "medium", timeStyle: "short" });
  const result = t(!match.finished ? "stats.open" : match.won ? "stats.win" : "stats.loss");
  const act = match.finished ? "review" : "resume";
  return el(
    "li",
    {},
    el(
      "span",
      {},
      el("b", {}, `${match.computers} × ${opponentName(match.opponent)}`),
      ` · ${plain(match.score)} : ${plain(match.best_other)}`,
      el("small", {}, `${when} · ${result}`),
    ),
    el("button", { "data-act": act, "data-match": match.id }, t(act)),
  );
}

/** Some Windows editors save as UTF-16. */
async function readText(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return new TextDecoder({ 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8").decode(bytes);
}

export async function showMatches(onRecord) {
  const lobby = await get("lobby");
  const onchange = async ({ target }) => {
    const [file] = target.files;
    if (file.size > MAX_RECORD_BYTES) complain({ key: "too_large" });
    else await readText(file).then(onRecord).catch(complain);
    target.value = "";
  };
  showDialog(
    "matches",
    t("matches"),
    el("h3", {}, t("stats.title")),
    winsTable(lobby),
    el("ol", { class: "saved" }, lobby.matches.map(matchLine)),
    el(
      "footer",
      {},
      el("label", { class: "button" }, t("open_record"), el("input", { type: "file", class: "unseen", onchange })),
    ),
  );
}
