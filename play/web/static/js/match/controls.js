// The line that says what to do, the buttons under the hand, and the marks on what can be tapped.

import { $, all, el, fill, icon, refresh } from "../base/dom.js";
import { t } from "../base/words.js";
import { chips } from "../board/cards.js";
import { selected } from "../board/hand.js";
import { madeText } from "../board/phrases.js";
import { outcome } from "./sheet.js";
import { followSelection } from "./tip.js";

const SMALLEST_MELD = 3;

/** @type {Record<string, string[]>} */
const SOURCES = {
  top_or_all: ["stock", "top", "pile"],
  all: ["stock", "pile"],
  deep: ["stock", "top"],
  top: ["stock", "top"],
};

/** @param {OpenMatch} match */
const personsTurn = ({ between, state }) => !between && state.scene.player === 0;

/**
 * A `dim` button can still be pressed, so that the table can say why the move is not allowed.
 * @typedef {{act: string, label: string, dim?: boolean, kind?: string, source?: string, symbol?: string}} Button
 */

/** @param {Button} button */
export function buttonElement({ act, label, dim = false, kind = "main", source, symbol }) {
  return el(
    "button",
    { class: dim ? `${kind} dim` : kind, "data-act": act, "data-source": source, "data-key": source ?? act },
    symbol && icon(symbol),
    el("span", {}, label),
  );
}

/** @param {TableState} state */
export function drawButtons({ rules, draws, scene }) {
  return SOURCES[rules.top_only ? "top" : rules.pile_draw].map((source) => {
    const label = source === "stock" && !scene.stock ? t("end.yes") : t(`button.${source}`);
    return { act: "draw", label, source, dim: !draws.includes(source) };
  });
}

/** @param {number} count Of the selected cards. */
function playButtons(count) {
  return [
    { act: "meld", label: t("button.meld"), dim: count < SMALLEST_MELD },
    { act: "discard", label: t("button.discard"), dim: count !== 1 },
  ];
}

/** @type {(match: OpenMatch) => Button[]} */
function buttons(match) {
  const { state, between, stuck } = match;
  if (stuck) return [{ act: "retry", label: t("button.retry") }];
  if (between) {
    const onwards = state.over ? { act: "setup", label: t("new_match") } : { act: "next", label: t("sheet.next") };
    return [{ act: "sheet", label: t("button.sheet"), kind: "plain" }, onwards];
  }
  const mine = personsTurn(match);
  return [
    { act: "undo", label: t("button.undo"), dim: !state.can_undo, kind: "side", symbol: "undo" },
    ...(mine && state.scene.phase === "draw" ? drawButtons(state) : playButtons(mine ? selected().length : 0)),
    { act: "tip", label: t("button.tip"), dim: !mine, kind: "side", symbol: "tip" },
  ];
}

/** @param {TableState} state */
export function instruction({ scene, rules }) {
  if (scene.phase === "draw" && !scene.stock) return t("prompt.draw_empty");
  const mayGoDeep = rules.pile_draw === "deep" && !rules.top_only && !scene.quiet;
  if (scene.phase === "draw") return t(mayGoDeep ? "prompt.draw_deep" : "prompt.draw");
  if (!scene.duty) return t(scene.quiet ? "prompt.quiet" : "prompt.play");
  const cost = rules.pile_penalty > 0 && t("prompt.penalty", { points: rules.pile_penalty });
  return [t(`prompt.duty.${scene.duty_kind}`), " ", rules.pile_draw !== "all" && chips(scene.duty.cards), " ", cost];
}

/** @param {OpenMatch} match */
function prompt(match) {
  const { state, names, between, stuck } = match;
  if (stuck) return stuck;
  if (between) return outcome(match, between);
  if (match.task) return [match.task.prompt(), state.scene.duty && instruction(state)];
  if (personsTurn(match)) return instruction(state);
  const last = state.log.at(-1);
  return last?.seat ? madeText(last, names[last.seat]) : t("prompt.thinking", { name: names[state.scene.player] });
}

/** @param {TableState} state */
export function warningsText(state) {
  return state.warnings.map(({ key, count = 0 }) => el("b", { class: "warning" }, t(`warning.${key}`, { count }), " "));
}

/**
 * Mark the melds that take one of these cards.
 * @param {TableState} state
 * @param {Card[]} cards
 */
export function markMelds({ fits }, cards) {
  const takers = cards.flatMap((card) => fits[card] ?? []);
  for (const meld of all("#melds .meld")) meld.classList.toggle("inviting", takers.includes(Number(meld.dataset.meld)));
}

export const offerFirstMatch = () => fill($("#controls"), buttonElement({ act: "setup", label: t("new_match") }));

/** @param {OpenMatch} match */
export function drawControls(match) {
  const { state, between } = match;
  const mine = personsTurn(match);
  const turn = mine ? state.scene.phase : "computer";
  document.body.dataset.turn = between ? "between" : turn;
  fill($("#prompt"), !between && warningsText(state), prompt(match));
  refresh($("#controls"), buttons(match), buttonElement); // A button that is replaced loses a press in progress.
  followSelection();
  markMelds(state, mine ? selected() : []);
  for (const node of all("#supply [data-source]")) {
    node.classList.toggle("offered", mine && state.draws.includes(node.dataset.source ?? ""));
  }
}
