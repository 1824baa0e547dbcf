// The score sheet after a round.

import { recordLink } from "../base/api.js";
import { el } from "../base/dom.js";
import { plain, signed, t } from "../base/words.js";
import { badge, shareOfTarget } from "../board/board.js";
import { chips } from "../board/cards.js";
import { showDialog } from "../dialogs/dialog.js";

/** @typedef {{state: TableState, names: string[]}} Table */

/** @type {(table: Table, round: {sheet: Seat[]}) => string} */
export function outcome({ state, names }, round) {
  const { over, winner } = state;
  if (winner !== null) return t(winner === 0 ? "sheet.you_win" : "sheet.wins", { name: names[winner] });
  if (over) return t("sheet.no_winner");
  const out = round.sheet.findIndex((line) => line.size === 0);
  return out < 0 ? t("sheet.nobody_out") : t("sheet.went_out", { name: names[out] });
}

/** @type {(table: Table, line: SheetLine, seat: number) => HTMLElement} */
function sheetLine({ state, names }, line, seat) {
  const parts = Object.entries({ laid: line.laid, held: line.held, bonus: line.bonus, penalty: -line.penalty })
    .filter(([key, points]) => points || key === "laid")
    .map(([key, points]) => el("span", {}, `${t(`sheet.${key}`)} ${signed(points)}`));
  const won = state.winner === seat;
  return el(
    "li",
    { class: `seat-${seat}${won ? " winner" : ""}`, "--progress": shareOfTarget(line.score, state.rules) },
    badge(seat),
    el("b", { class: "name" }, names[seat], " ", won && el("span", { class: "tag" }, t("sheet.winner"))),
    el("span", { class: line.points < 0 ? "points loss" : "points" }, signed(line.points)),
    el("b", { class: "total" }, plain(line.score)),
    el("span", { class: "parts" }, parts, chips(line.shown)),
  );
}

/** @param {MatchState} state */
export function onwardButtons({ over, id, practice }) {
  if (!over) return el("button", { class: "main", "data-act": "next", autofocus: true }, t("sheet.next"));
  return [
    !practice && el("button", { "data-act": "review", "data-match": id }, t("review")),
    !practice && el("a", { class: "button", href: recordLink(id), download: true }, t("download")),
    el("button", { class: "main", "data-act": "setup", autofocus: true }, t("new_match")),
  ];
}

/** @type {(table: Table, round: Omit<EndedRound, "log">, buttons: Child) => void} */
export function showSheet(table, round, buttons) {
  const titles = [t("sheet.title", { round: round.scene.round }), t("sheet.points"), t("sheet.score")];
  const columns = titles.map((title) => el("span", {}, title));
  const lines = round.sheet.map((line, seat) => sheetLine(table, line, seat));
  const content = [el("p", { class: "columns" }, columns), el("ol", { class: "sheet" }, lines)];
  showDialog(table.state.winner === 0 ? "victory" : "sheet", outcome(table, round), content, buttons);
}
