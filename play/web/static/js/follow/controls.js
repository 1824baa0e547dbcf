// While a real game is followed: the question under the table, and the buttons that answer it.

import { $, all, el, fill, refresh } from "../base/dom.js";
import { realName, t } from "../base/words.js";
import { selected } from "../board/hand.js";
import { buttonElement, drawButtons, instruction, markMelds, warningsText } from "../match/controls.js";
import { outcome } from "../match/sheet.js";
import { followSelection } from "../match/tip.js";

/** @import { Button } from "../match/controls.js" */

const SMALLEST_MELD = 3;

/** @param {Following} following */
export const showsKeypad = ({ state, drawing }) => state.stage === "play" && (drawing || state.scene.player !== 0);

/**
 * The button that leads on from a round that has ended.
 * @param {FollowedState} state
 */
export function onwards({ stage }) {
  if (stage === "over") return { act: "follow", label: t("follow.new") };
  return { act: "next", label: t(stage === "count" ? "follow.count" : "sheet.next") };
}

/**
 * A card or two can only be laid off. They have a button, since the melds are out of a thumb's reach.
 * @param {number} count Of the chosen cards.
 */
function playButtons(count) {
  const laysOff = count > 0 && count < SMALLEST_MELD;
  return [
    laysOff ? { act: "lay", label: t("do.lay") } : { act: "meld", label: t("button.meld"), dim: !count },
    { act: "discard", label: t("button.discard"), dim: count !== 1 },
  ];
}

/** @type {(following: Following) => Button[]} */
function buttons({ state, chosen, drawing }) {
  const { scene } = state;
  const undo = { act: "undo", label: t("button.undo"), dim: !state.can_undo, kind: "side", symbol: "undo" };
  const sheet = { act: "sheet", label: t("button.sheet"), kind: "plain" };
  if (state.stage !== "play") return [undo, ...(state.sheet ? [sheet] : []), onwards(state)];
  if (drawing) return [{ act: "undo", label: t("cancel"), kind: "plain" }];
  const mine = scene.player === 0;
  const tip = { act: "tip", label: t("button.tip"), dim: !mine, kind: "side", symbol: "tip" };
  if (scene.phase === "play") return [undo, ...playButtons((mine ? selected() : chosen).length), tip];
  // What another may draw depends on cards that the person cannot see.
  return [undo, ...drawButtons(state).map((button) => ({ ...button, dim: mine && button.dim })), tip];
}

/** @param {FollowedState} state */
function questionAbout({ scene, rules }) {
  if (scene.phase === "play") return scene.duty ? "follow.ask.duty" : "follow.ask.play";
  return rules.pile_draw === "deep" && !rules.top_only ? "follow.ask.deep" : "follow.ask.draw";
}

/** @param {Following} following */
function prompt({ state, drawing }) {
  const { scene } = state;
  const names = scene.seats.map((_, seat) => realName(seat));
  if (state.stage !== "play") return outcome({ state, names }, { sheet: scene.seats });
  if (drawing) return t("follow.ask.card");
  if (scene.player === 0) return instruction(state);
  return [el("b", { class: `mover seat-${scene.player}` }, `${names[scene.player]}: `), t(questionAbout(state))];
}

/** @param {Following} following */
export function drawControls(following) {
  const { state } = following;
  const { scene } = state;
  document.body.dataset.turn = state.stage === "play" ? scene.phase : "between";
  document.body.classList.toggle("keypad", showsKeypad(following));
  $("#keypad").className = `seat-${scene.player}`;
  fill($("#prompt"), warningsText(state), prompt(following));
  refresh($("#controls"), buttons(following), buttonElement);
  followSelection();
  markMelds(state, selected());
  for (const node of all("#supply [data-source]")) {
    node.classList.toggle("offered", state.draws.includes(node.dataset.source ?? ""));
  }
}
