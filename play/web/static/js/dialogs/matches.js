// Wins, saved matches, and opening a record.

import * as api from "../base/api.js";
import { el, fill } from "../base/dom.js";
import { settings } from "../base/settings.js";
import { opponentName, plain, t } from "../base/words.js";
import { errorRates } from "../review/figures.js";
import { complain, notice, showDialog } from "./dialog.js";

const USUAL_COUNTS = [1, 2, 3];
const MAX_RECORD_BYTES = 1024 * 1024;

/** @param {WinCount} [wins] */
function winsCell(wins) {
  if (!wins) return el("td", {}, "–");
  return el("td", { title: t("stats.won", wins) }, el("b", {}, wins.won), " ", el("span", {}, `/ ${wins.played}`));
}

/** @param {Lobby} lobby */
function winsTable({ opponents, statistics }) {
  const counts = [...new Set([...USUAL_COUNTS, ...statistics.map((line) => line.computers)])].sort();
  const labels = [...new Set([...opponents, ...statistics.map((line) => line.opponent)])];
  const heads = counts.map((count) => el("th", { scope: "col" }, count));
  const rows = labels.map((label) => {
    const lines = statistics.filter((line) => line.opponent === label);
    const cells = counts.map((count) => winsCell(lines.find((line) => line.computers === count)));
    return el("tr", {}, el("th", { scope: "row" }, opponentName(label)), cells);
  });
  const head = el("tr", {}, el("th", {}, t("setup.computers")), heads);
  return el("table", { class: "wins" }, el("thead", {}, head), el("tbody", {}, rows));
}

/** @param {{played: string}} saved */
export const playedText = ({ played }) =>
  new Date(played).toLocaleString(settings.language, { dateStyle: "medium", timeStyle: "short" });

/** @param {Pick<SavedMatch, "rules">} saved */
export function rulesText({ rules }) {
  if (!rules) return t("stats.damaged");
  const preset = t(`preset.${rules.preset}`);
  return rules.changes ? `${preset}, ${t("stats.house", { count: rules.changes })}` : preset;
}

/** @param {SavedMatch} match */
function matchLine(match) {
  const when = playedText(match);
  const result = match.finished && t(match.won ? "stats.win" : "stats.loss");
  const act = match.finished ? "review" : "resume";
  return el(
    "li",
    {},
    el(
      "span",
      {},
      el("b", {}, `${match.computers} × ${opponentName(match.opponent)}`),
      ` · ${plain(match.score)} : ${plain(match.best_other)}${result ? ` · ${result}` : ""}`,
      el("small", {}, `${t(match.practice ? "practice.number" : "stats.number", { number: match.id })} · ${when}`),
      el("small", {}, rulesText(match)),
    ),
    Boolean(match.practice) && el("button", { "data-act": "remove", "data-match": match.id }, t("practice.remove")),
    el("button", { "data-act": act, "data-match": match.id }, t(act)),
  );
}

/** @type {(title: string, matches: SavedMatch[]) => Child} */
const matchList = (title, matches) =>
  matches.length > 0 && [el("h3", {}, title), el("ol", { class: "saved" }, matches.map(matchLine))];

/**
 * Every unfinished match, and the finished ones a page at a time.
 * @param {HTMLElement} node
 * @param {Lobby} lobby
 */
function drawMatches(node, { matches, older }, pages = 1) {
  const unfinished = matches.filter((match) => !match.finished);
  const finished = matches.filter((match) => match.finished);
  const onclick = () => api.lobby(pages + 1).then((lobby) => drawMatches(node, lobby, pages + 1), complain);
  const more = older && el("button", { class: "button", "data-key": "older", onclick }, t("stats.older"));
  fill(node, matchList(t("stats.open"), unfinished), matchList(t("stats.finished"), finished), more);
}

/** @param {(file: Blob) => Promise<void>} onRecord */
function recordChooser(onRecord) {
  const input = el("input", { type: "file", class: "unseen" });
  input.addEventListener("change", async () => {
    const file = input.files?.item(0);
    if (!file) return;
    if (file.size > MAX_RECORD_BYTES) notice(t("error.too_large"));
    else await onRecord(new Blob([await file.arrayBuffer()])).catch(complain); // A copy, should the file change.
    input.value = "";
  });
  return el("label", { class: "button" }, t("open_record"), input);
}

/** @param {(file: Blob) => Promise<void>} onRecord */
export async function showMatches(onRecord) {
  const lobby = await api.lobby();
  const lists = el("div", { class: "lists" });
  drawMatches(lists, lobby);
  const rates = lobby.error_rates.length > 0 && [
    el("h3", {}, t("rates.title")),
    el("div", {}, errorRates(lobby.error_rates)),
  ];
  const content = [el("h3", {}, t("stats.title")), winsTable(lobby), rates, lists];
  showDialog("matches", t("matches"), content, recordChooser(onRecord));
}
