// A match's review: the chance of winning over time, and the moves that cost most.

import { $, el, fill, svg } from "./dom.js";
import { moveText } from "./panel.js";
import { percent, t } from "./words.js";

const [WIDTH, HEIGHT] = [300, 140];
const PLOT = { left: 36, right: 292, top: 10, bottom: 120 };
const MOST_ROUND_LABELS = 10;

const xOf = (move, moves) => PLOT.left + (move / moves) * (PLOT.right - PLOT.left);
const yOf = (chance) => PLOT.bottom - chance * (PLOT.bottom - PLOT.top);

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

function chart({ chances, mistakes }, moves, goTo) {
  const points = chances.map(({ move, chance }) => `${xOf(move, moves)},${yOf(chance)}`).join(" ");
  const onclick = (event) => {
    const box = event.currentTarget.getBoundingClientRect();
    const x = ((event.clientX - box.left) / box.width) * WIDTH;
    goTo(Math.round(Math.min(Math.max((x - PLOT.left) / (PLOT.right - PLOT.left), 0), 1) * moves));
  };
  return svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": t("review.chance"), onclick },
    axes(chances, moves),
    svg("polyline", { points }),
    svg("line", { class: "cursor", y1: PLOT.top, y2: PLOT.bottom }),
    mistakes
      .map(({ move, chance }, i) =>
        svg(
          "g",
          { transform: `translate(${xOf(move, moves)} ${yOf(chance)})` },
          svg("circle", { r: 7 }),
          svg("text", { y: 3.5 }, i + 1),
        ),
      )
      .reverse(),
  );
}

function mistakeLine(mistake, goTo) {
  return el(
    "li",
    {},
    el(
      "button",
      { onclick: () => goTo(mistake.move) },
      el("small", {}, t("sheet.title", mistake)),
      el("b", {}, `−${percent(mistake.cost, 1)}`),
      el("span", {}, t("review.played"), " ", moveText("do", mistake.played)),
      el("span", {}, t("review.better"), " ", moveText("do", mistake.better)),
    ),
  );
}

/** `review` is the server's answer, or a text to show until it comes. */
export function drawReview(review, moves, goTo, download) {
  $("#review").hidden = false;
  fill(
    $("#review"),
    el("h2", {}, t("review.chance")),
    typeof review === "string"
      ? el("p", { role: "status" }, review)
      : [
          chart(review, moves, goTo),
          el("h2", {}, t("review.mistakes")),
          review.mistakes.length
            ? el(
                "ol",
                { class: "mistakes" },
                review.mistakes.map((mistake) => mistakeLine(mistake, goTo)),
              )
            : el("p", {}, t("review.flawless")),
        ],
    download && el("a", { class: "button", href: download, download: true }, t("download")),
  );
}

export function moveCursor(move, moves) {
  for (const end of ["x1", "x2"]) $("#review .cursor")?.setAttribute(end, xOf(move, moves));
}
