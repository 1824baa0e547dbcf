// The menu with the settings, and the page about the rules and the keys.

import { picker, showDialog } from "./dialogs.js";
import { el } from "./dom.js";
import { SHORTCUTS } from "./keys.js";
import { CHOICES, change, settings } from "./settings.js";
import { houseFields } from "./setup.js";
import { opponentName, t } from "./words.js";

const LANGUAGES = { da: "Dansk", sv: "Svenska", en: "English" };

function optionLabel(name, value) {
  if (name === "language") return LANGUAGES[value];
  return name === "adviser" ? opponentName(value) : t(`${name}.${value}`);
}

export function showMenu(onChange) {
  const setting = ([name, values]) => {
    const options = values.map((value) => [value, optionLabel(name, value)]);
    return picker(name, t(`setting.${name}`), options, settings[name], async (value) => {
      change(name, value);
      await onChange();
      if (name === "language") showMenu(onChange);
    });
  };
  showDialog(
    "menu",
    t("menu"),
    el(
      "div",
      { class: "links" },
      el("button", { class: "main", "data-act": "setup" }, t("new_match")),
      el("button", { "data-act": "matches" }, t("matches")),
      el("button", { "data-act": "help" }, t("help")),
    ),
    Object.entries(CHOICES).map(setting),
  );
}

function ruleValue(field, value) {
  if (typeof value === "boolean") return t(value ? "yes" : "no");
  return typeof value === "string" ? t(`${field}.${value}`) : value;
}

export function showHelp(rules) {
  const pair = (term, meaning) => el("div", {}, el("dt", {}, term), el("dd", {}, meaning));
  const draw = `draw.${rules?.top_only ? "top" : (rules?.pile_draw ?? "top_or_all")}`;
  const duty = rules?.top_must_be_laid ? ["top_must_be_laid"] : [];
  const paragraphs = ["goal", "turn", draw, ...duty, "melds", "points", "table"];
  const keys = Object.entries(SHORTCUTS).map(([key, [label]]) => [key.toUpperCase(), label]);
  showDialog(
    "help",
    t("help"),
    paragraphs.map((key) => el("p", {}, t(`help.${key}`))),
    rules &&
      el(
        "details",
        {},
        el("summary", {}, `${t("rules")}: ${t(`preset.${rules.preset}`)}`),
        el(
          "dl",
          {},
          houseFields(rules).map((field) => pair(t(`rule.${field}`), ruleValue(field, rules[field]))),
        ),
      ),
    el(
      "details",
      {},
      el("summary", {}, t("keys")),
      el(
        "dl",
        {},
        [["← → ↑ ↓", "keys.move"], ["␣", "keys.select"], ["Esc", "keys.clear"], ...keys].map(([key, label]) =>
          pair(t(label), el("kbd", {}, key)),
        ),
      ),
    ),
  );
}
