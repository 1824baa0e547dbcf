// A review's figures: accuracy and luck for each seat, and the person's error rate from match to match.

import { el } from "../base/dom.js";
import { percent, signed, t } from "../base/words.js";
import { badge } from "../board/board.js";

/** @param {{mistakes: number, decisions: number}} counts */
const rateOf = ({ mistakes, decisions }) => mistakes / Math.max(decisions, 1);

/** @type {(seats: SeatReview[], names: string[]) => Child} */
export function luckAndPlay(seats, names) {
  const heads = ["accuracy", "errors", "luck"].map((key) => el("th", { scope: "col" }, t(`review.${key}`)));
  const rows = seats.map((seat, number) => {
    const cells = [el("b", {}, seat.accuracy ?? "–"), `${seat.errors} / ${seat.turns}`, signed(Math.round(seat.luck))];
    const row = cells.map((text) => el("td", {}, text));
    return el("tr", {}, el("th", { scope: "row" }, badge(number), " ", names[number]), row);
  });
  return [
    el("h2", {}, t("review.luck_and_play")),
    el("table", { class: "luck" }, el("thead", {}, el("tr", {}, el("td"), heads)), el("tbody", {}, rows)),
    el("small", {}, t("review.about_luck")),
  ];
}

/**
 * A bar for each reviewed match, oldest first.
 * @param {ErrorCount[]} matches
 */
export function errorRates(matches) {
  const rates = matches.map(rateOf);
  const highest = Math.max(...rates);
  const bars = matches.map((match, index) =>
    el(
      "li",
      { title: t("stats.number", { number: match.id }), "--share": highest && rates[index] / highest },
      el("b", {}, percent(rates[index])),
      el("i"),
      el("small", {}, match.id),
    ),
  );
  return [el("ol", { class: "rates" }, bars), el("small", {}, t("rates.about"))];
}
