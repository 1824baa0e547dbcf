// The one dialog, the question of which way cards go, and short notices.

import { cardElement, cardName } from "./cards.js";
import { $, el, fill, icon } from "./dom.js";
import { errorText, t } from "./words.js";

const NOTICE_MS = 5000;
let noticeTimer;

export const closeDialog = () => $("#dialog").close();

export function showDialog(kind, title, ...content) {
  const dialog = $("#dialog");
  dialog.dataset.kind = kind;
  fill(
    dialog,
    el(
      "header",
      {},
      el("h2", { id: "dialog-title" }, title),
      el("button", { class: "icon", "aria-label": t("close"), onclick: closeDialog }, icon("close")),
    ),
    content,
  );
  if (!dialog.open) dialog.showModal();
  dialog.querySelector("[autofocus]")?.focus({ preventScroll: true });
}

/** Radio buttons that look like a row of keys. `options` are pairs of a value and its label. */
export function picker(name, legend, options, chosen, onPick) {
  return el(
    "fieldset",
    { class: `picker ${name}` },
    el("legend", {}, legend),
    options.map(([value, label], index) =>
      el(
        "label",
        {},
        el("input", {
          type: "radio",
          name,
          value,
          checked: value === chosen,
          "data-key": `${name}-${index}`,
          onchange: () => onPick(value),
        }),
        el("span", {}, label),
      ),
    ),
  );
}

export function askShape(shapes, onPick) {
  const option = (shape, index) => {
    const onclick = () => {
      closeDialog();
      onPick(shape);
    };
    return el(
      "button",
      { class: "meld", "aria-label": shape.map(cardName).join(", "), autofocus: index === 0, onclick },
      shape.map((card) => cardElement(card)),
    );
  };
  showDialog("choice", t("choose"), el("div", { class: "choices" }, shapes.map(option)));
}

export function notice(text) {
  const toast = $("#toast");
  if ($("#dialog").open) {
    $("#dialog .problem")?.remove();
    $("#dialog header").after(el("p", { class: "problem", role: "alert" }, text));
    $("#dialog").scrollTop = 0;
    return;
  }
  toast.textContent = text;
  toast.hidden = false;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(clearNotice, NOTICE_MS);
}

export function clearNotice() {
  $("#toast").hidden = true;
}

export const complain = (error) => notice(errorText(error));
