// The score sheet after a round.

import { badge } from "./board.js";
import { chips } from "./cards.js";
import { showDialog } from "./dialogs.js";
import { el } from "./dom.js";
import { plain, signed, t } from "./words.js";

export function outcome({ over, winner, ended }, names) {
  if (over && winner === null) return t("sheet.no_winner");
  if (over) return t(winner === 0 ? "sheet.you_win" : "sheet.wins", { name: names[winner] });
  const out = ended.sheet.findIndex((line) => line.size === 0);
  return out < 0 ? t("sheet.nobody_out") : t("sheet.went_out", { name: names[out] });
}

function sheetLine(line, seat, names, target) {
  const parts = { laid: line.laid, held: line.held, bonus: line.bonus, penalty: -line.penalty };
  const shown = Object.entries(parts).filter(([key, points]) => points || key === "laid");
  return el(
    "li",
    { class: `seat-${seat}`, "--progress": Math.min(Math.max(line.score / target, 0), 1) },
    badge(seat),
    el("b", { class: "name" }, names[seat]),
    el("span", { class: `points${line.points < 0 ? " loss" : ""}` }, signed(line.points)),
    el("b", { class: "total" }, plain(line.score)),
    el(
      "span",
      { class: "parts" },
      shown.map(([key, points]) => el("span", {}, `${t(`sheet.${key}`)} ${signed(points)}`)),
      chips(line.shown),
    ),
  );
}

function onwards(state) {
  if (!state.over) return el("button", { class: "main", "data-act": "next", autofocus: true }, t("sheet.next"));
  return [
    el("button", { "data-act": "review", "data-match": state.id }, t("review")),
    el("a", { class: "button", href: `/api/matches/${state.id}/record`, download: true }, t("download")),
    el("button", { class: "main", "data-act": "setup", autofocus: true }, t("new_match")),
  ];
}

export function showSheet(state, names) {
  const { sheet, scene } = state.ended;
  showDialog(
    state.winner === 0 ? "victory" : "sheet",
    outcome(state, names),
    el(
      "p",
      { class: "columns" },
      el("span", {}, t("sheet.title", { round: scene.round })),
      el("span", {}, t("sheet.points")),
      el("span", {}, t("sheet.score")),
    ),
    el(
      "ol",
      { class: "sheet" },
      sheet.map((line, seat) => sheetLine(line, seat, names, state.rules.target)),
    ),
    el("footer", {}, onwards(state)),
  );
}
