// The menu with the settings.

import { el } from "../base/dom.js";
import { CHOICES, SETTINGS, change, settings } from "../base/settings.js";
import { opponentName, t } from "../base/words.js";
import { picker, showDialog } from "./dialog.js";

/** @import { Setting } from "../base/settings.js" */

/** @type {Record<string, string>} */
const LANGUAGES = { da: "Dansk", sv: "Svenska", en: "English" };

/** @type {(name: Setting, value: string) => string} */
function optionLabel(name, value) {
  if (name === "language") return LANGUAGES[value];
  return name === "adviser" ? opponentName(value) : t(`${name}.${value}`);
}

/** @param {() => void} onChange */
export function showMenu(onChange) {
  const pickers = SETTINGS.map((name) =>
    picker({
      name,
      legend: t(`setting.${name}`),
      values: CHOICES[name],
      label: (value) => optionLabel(name, value),
      chosen: settings[name],
      onPick: (value) => {
        change(name, value);
        onChange();
        if (name === "language") showMenu(onChange);
      },
    }),
  );
  const links = el(
    "div",
    { class: "links" },
    el("button", { class: "main", "data-act": "setup" }, t("new_match")),
    el("button", { "data-act": "matches" }, t("matches")),
    el("button", { "data-act": "follow" }, t("follow.title")),
    el("button", { "data-act": "position" }, t("own.title")),
    el("button", { "data-act": "help" }, t("help")),
  );
  showDialog("menu", t("menu"), [links, pickers]);
}
