// The page about the rules in force, and the keys.

import { el } from "../base/dom.js";
import { hasText, ruleValue, t } from "../base/words.js";
import { showDialog } from "./dialog.js";

/** Each paragraph's opening text, and the rules that add a sentence to it. Any other rule adds to a last one. */
const PARAGRAPHS = {
  goal: ["target", "closing_discard", "reshuffles"],
  turn: ["pile_draw", "top_only", "top_must_be_laid", "pile_penalty", "quiet_first_turn"],
  melds: ["sets", "wrap", "aces", "jokers", "joker_swap", "layoff_needs_meld"],
  points: ["face_values", "low_ace_points", "joker_points", "going_out_bonus"],
};

/**
 * Whether other rules leave this one nothing to decide.
 * @param {Rules} rules
 * @param {string} name
 */
function isMoot({ jokers, top_only: topOnly, aces }, name) {
  if (name === "pile_draw") return topOnly;
  if (name === "low_ace_points") return aces === "high";
  return name.startsWith("joker_") && !jokers;
}

/**
 * The text `help.<rule>.<value>` if there is one, or else `help.<rule>` for a rule that is on or above zero.
 * @param {Rules} rules
 * @param {string} name
 */
function sentence(rules, name) {
  if (isMoot(rules, name)) return "";
  const value = rules[name];
  const key = [`help.${name}.${value}`, ...(value ? [`help.${name}`] : [])].find(hasText);
  return key ? `${t(key, { value })} ` : "";
}

/** @type {(rules: Rules, houseRules: string[]) => Child} */
function paragraphs(rules, houseRules) {
  /** @param {string[]} names */
  const sentences = (names) => names.map((name) => sentence(rules, name)).join("");
  const placed = Object.values(PARAGRAPHS).flat();
  const rest = sentences(houseRules.filter((name) => !placed.includes(name)));
  const texts = Object.entries(PARAGRAPHS).map(([key, names]) => `${t(`help.${key}`)} ${sentences(names)}`);
  return [...texts, rest, t("help.table")].map((text) => text && el("p", {}, text));
}

/** @type {(term: string, meaning: Child) => HTMLElement} */
const pair = (term, meaning) => el("div", {}, el("dt", {}, term), el("dd", {}, meaning));

/** @type {(title: string, pairs: Child) => HTMLElement} */
const foldedList = (title, pairs) => el("details", {}, el("summary", {}, title), el("dl", {}, pairs));

/**
 * @param {Rules} rules
 * @param {{key: string, label: string}[]} keys
 */
export function showHelp(rules, keys) {
  const houseRules = Object.keys(rules).filter((name) => name !== "preset" && name !== "players");
  const values = houseRules.map((name) => pair(t(`rule.${name}`), ruleValue(name, rules[name])));
  const shortcuts = keys.map(({ key, label }) => pair(t(label), el("kbd", {}, key)));
  showDialog("help", t("help"), [
    paragraphs(rules, houseRules),
    foldedList(`${t("rules")}: ${t(`preset.${rules.preset}`)}`, values),
    foldedList(t("keys"), shortcuts),
  ]);
}
