// The plot of the chance of winning through a match, with a dot for each error.

import { el, svg } from "../base/dom.js";
import { percent, t } from "../base/words.js";

const WIDTH = 300;
const HEIGHT = 140;
const PLOT = { left: 36, right: 290, top: 10, bottom: 120 };
const MOST_ROUND_LABELS = 10;
/** @type {Record<string, number>} For each grade, so that the colour is not the only clue. */
const DOT_RADII = { inaccuracy: 2.5, mistake: 4, blunder: 5.5 };
const DOT_REACH = 18; // A tap this near a dot is meant for it.

/** @type {(move: number, moves: number) => number} */
const xOf = (move, moves) => PLOT.left + (move / moves) * (PLOT.right - PLOT.left);

/** @param {number} chance */
const yOf = (chance) => PLOT.bottom - chance * (PLOT.bottom - PLOT.top);

/** @type {(chances: Moment[], moves: number) => Child} */
function axes(chances, moves) {
  const starts = chances.filter((point, i) => point.round !== chances[i - 1]?.round);
  const every = Math.ceil(starts.length / MOST_ROUND_LABELS);
  return [
    [0, 0.5, 1].map((chance) => [
      svg("line", { x1: PLOT.left, x2: PLOT.right, y1: yOf(chance), y2: yOf(chance) }),
      svg("text", { x: PLOT.left - 5, y: yOf(chance) + 3, "text-anchor": "end" }, percent(chance)),
    ]),
    svg("text", { x: 0, y: HEIGHT - 4 }, t("round")),
    starts
      .filter((_, i) => i % every === 0)
      .map(({ move, round }) => [
        svg("line", { x1: xOf(move, moves), x2: xOf(move, moves), y1: PLOT.top, y2: PLOT.bottom }),
        svg("text", { x: xOf(move, moves) + 2, y: HEIGHT - 4 }, round),
      ]),
  ];
}

/**
 * The move that a tap at this point means: that of the dot in reach, or else the nearest on the curve.
 * @param {Review} review
 * @param {number} moves
 * @param {DOMPoint} point
 */
function moveAt({ chances, errors }, moves, { x, y }) {
  /** @param {Moment} moment */
  const across = ({ move }) => Math.abs(xOf(move, moves) - x);
  /** @param {Moment} moment */
  const distance = (moment) => Math.hypot(across(moment), yOf(moment.chance) - y);
  const [dot] = errors.filter((each) => distance(each) <= DOT_REACH).sort((a, b) => distance(a) - distance(b));
  const [nearest] = [...chances].sort((a, b) => across(a) - across(b));
  return (dot ?? nearest)?.move ?? 0;
}

/**
 * @param {Review} review
 * @param {number} moves In the whole match.
 * @param {(move: number) => void} goTo
 */
export function chart(review, moves, goTo) {
  const points = review.chances.map(({ move, chance }) => `${xOf(move, moves)},${yOf(chance)}`).join(" ");
  const worstLast = [...review.errors].sort((a, b) => a.cost - b.cost);
  const dots = worstLast.map(({ move, chance, grade }) =>
    svg("circle", {
      class: `dot ${grade}`,
      "data-move": move,
      cx: xOf(move, moves),
      cy: yOf(chance),
      r: DOT_RADII[grade],
    }),
  );
  const plot = svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-labelledby": "review-title" },
    axes(review.chances, moves),
    svg("polyline", { points }),
    svg("line", { class: "cursor", y1: PLOT.top, y2: PLOT.bottom }),
    dots,
  );
  plot.addEventListener("click", (event) => {
    const point = new DOMPoint(event.x, event.y).matrixTransform(plot.getScreenCTM()?.inverse());
    goTo(moveAt(review, moves, point));
  });
  return plot;
}

/**
 * Each grade's dot and name, with its number of errors.
 * @param {Review} review
 */
export function chartLegend({ errors }) {
  const grades = Object.entries(DOT_RADII).map(([grade, radius]) => {
    const count = errors.filter((error) => error.grade === grade).length;
    return el("li", { class: grade, "--radius": `${radius}px` }, t(`grade.${grade}`), " ", el("b", {}, count));
  });
  return el("ol", { class: "grades" }, grades);
}

/** @type {(move: number, moves: number) => void} */
export function moveCursor(move, moves) {
  const cursor = document.querySelector(".chart .cursor");
  for (const end of ["x1", "x2"]) cursor?.setAttribute(end, String(xOf(move, moves)));
}
