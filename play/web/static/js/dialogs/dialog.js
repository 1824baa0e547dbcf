// The one dialog, the questions that a move can raise, and short notices.

import { errorText } from "../base/api.js";
import { $, el, fill, find, icon } from "../base/dom.js";
import { t } from "../base/words.js";
import { cardElement, cardName } from "../board/cards.js";

const NOTICE_MS = 5000;
const dialog = /** @type {HTMLDialogElement} */ ($("#dialog"));
let noticeTimer = 0;

export const closeDialog = () => dialog.close();
export const dialogIsOpen = () => dialog.open;

/** Waits until no dialog is open, for one that the person has not asked for. */
export async function noDialogOpen() {
  while (dialog.open) await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
}

/**
 * Only the content scrolls, so that the title and the buttons are always in view.
 * @param {string} kind
 * @param {string} title
 * @param {Child} content
 * @param {Child} [buttons]
 */
export function showDialog(kind, title, content, buttons) {
  const close = el("button", { class: "icon", "aria-label": t("close"), onclick: closeDialog }, icon("close"));
  dialog.dataset.kind = kind;
  fill(
    dialog,
    el("header", {}, el("h2", { id: "dialog-title" }, title), close),
    el("div", { class: "content" }, content),
    buttons && el("footer", {}, buttons),
  );
  if (!dialog.open) dialog.showModal();
  find("#dialog [autofocus]")?.focus({ preventScroll: true });
}

/**
 * Radio buttons that look like a row of keys.
 * @template {string | number} Value
 * @param {object} picker
 * @param {string} picker.name
 * @param {string} picker.legend
 * @param {Value[]} picker.values
 * @param {(value: Value) => string} picker.label
 * @param {Value} picker.chosen
 * @param {(value: Value) => unknown} picker.onPick
 */
export function picker({ name, legend, values, label, chosen, onPick }) {
  const keys = values.map((value, index) => {
    const state = { checked: value === chosen, "data-key": `${name}-${index}`, onchange: () => onPick(value) };
    return el("label", {}, el("input", { type: "radio", name, value, ...state }), el("span", {}, label(value)));
  });
  return el("fieldset", { class: `picker ${name}` }, el("legend", {}, legend), keys);
}

/** @param {() => unknown} action */
const closingThen = (action) => () => {
  closeDialog();
  action();
};

/** @type {(shapes: Card[][], onPick: (index: number) => unknown) => void} */
export function askShape(shapes, onPick) {
  const options = shapes.map((shape, index) => {
    const label = shape.map(cardName).join(", ");
    const cards = shape.map((card) => cardElement(card));
    const onclick = closingThen(() => onPick(index));
    return el("button", { class: "meld", "aria-label": label, autofocus: index === 0, onclick }, cards);
  });
  showDialog("choice", t("choose"), el("div", { class: "choices" }, options));
}

/** @type {(why: string, onYes: () => unknown) => void} */
export function askToEndRound(why, onYes) {
  showDialog("question", t("end.title"), el("p", {}, why), [
    el("button", { autofocus: true, onclick: closeDialog }, t("cancel")),
    el("button", { class: "main", onclick: closingThen(onYes) }, t("end.yes")),
  ]);
}

export function clearNotice() {
  $("#toast").hidden = true;
  find("#dialog .problem")?.remove();
}

/** @param {string} text */
export function notice(text) {
  clearNotice();
  if (dialog.open) return $("#dialog header").after(el("p", { class: "problem", role: "alert" }, text));
  $("#toast").textContent = text;
  $("#toast").hidden = false;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => ($("#toast").hidden = true), NOTICE_MS);
}

/** @param {unknown} error */
export const complain = (error) => notice(errorText(error));
