// A second try at a turn that the review found fault with: the task, and the verdict on the new turn.

import * as api from "../base/api.js";
import { el } from "../base/dom.js";
import { t } from "../base/words.js";
import { reasonsText, turnText } from "../board/phrases.js";
import { closeDialog, complain, noDialogOpen, showDialog } from "../dialogs/dialog.js";

/**
 * @typedef {object} Retry
 * @property {TurnError[]} errors All of the review's.
 * @property {number} place Of the one that is tried.
 * @property {(place: number) => Promise<void>} goToError
 * @property {() => Promise<void>} goBack To the review.
 */

const SOLVED = ["best", "good"];

/** @type {(label: string, turn: Turn) => HTMLElement} */
export const labelledTurn = (label, turn) => el("span", { class: "turn" }, el("em", {}, label), " ", turnText(turn));

/** @type {(retry: Retry, solved: boolean) => Child} */
function buttons({ errors, place, goToError, goBack }, solved) {
  /** @type {(label: string, main: boolean, go: () => Promise<void>) => HTMLElement} */
  const button = (label, main, go) =>
    el("button", { class: main && "main", autofocus: main, onclick: () => go().catch(complain) }, label);
  const isLast = place === errors.length - 1;
  return [
    el("button", { onclick: closeDialog }, t("retry.play_on")),
    !solved && button(t("retry.again"), true, () => goToError(place)),
    isLast ? button(t("retry.done"), solved, goBack) : button(t("retry.next"), solved, () => goToError(place + 1)),
  ];
}

/** @type {(retry: Retry, answer: Verdict) => void} */
function showVerdict(retry, { verdict, tried, reasons }) {
  const { errors, place } = retry;
  const solved = SOLVED.includes(verdict);
  const content = [
    el("small", {}, t("retry.count", { number: place + 1, total: errors.length })),
    verdict !== "same" && labelledTurn(t("retry.before"), errors[place].played),
    labelledTurn(t("retry.now"), tried),
    !solved && labelledTurn(t("retry.advised"), errors[place].better),
    el("p", { class: "why" }, reasonsText(reasons)),
  ];
  showDialog(solved ? "solved" : "unsolved", t(`retry.${verdict}`), content, buttons(retry, solved));
}

/**
 * @param {Retry} retry
 * @returns {Task}
 */
export function retryTask(retry) {
  const error = retry.errors[retry.place];
  return {
    prompt: () => labelledTurn(t("retry.task"), error.played),
    async judge(state, stillShown) {
      const answer = await api.verdict(state, error);
      await noDialogOpen();
      if (!stillShown()) return;
      showVerdict(retry, answer);
      await noDialogOpen();
    },
  };
}
