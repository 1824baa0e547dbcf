// The house rules in the form for a new match: a row for each rule that the server declares.

import { el, fill, find } from "../base/dom.js";
import { numberInput } from "../base/numbers.js";
import { ruleValue, t } from "../base/words.js";

/** @type {(rule: HouseRule, value: RuleValue, onChange: (value: RuleValue) => void) => HTMLElement} */
function ruleInput({ name, kind, choices }, value, onChange) {
  const common = { id: `rule-${name}`, name, "data-key": name };
  if (kind === "switch") {
    const box = el("input", { ...common, type: "checkbox", checked: value === true });
    box.addEventListener("change", () => onChange(box.checked));
    return box;
  }
  if (kind === "choice") {
    const options = choices.map((each) =>
      el("option", { value: each, selected: each === value }, ruleValue(name, each)),
    );
    const menu = el("select", common, options);
    menu.addEventListener("change", () => onChange(menu.value));
    return menu;
  }
  return numberInput({ ...common, value }, onChange);
}

/** The person's changes outlast a change of preset. Each is marked, and can be reset. */
export class HouseRules {
  /**
   * @param {HouseRule[]} declared
   * @param {Rules} usual The preset's rules.
   * @param {Rules} rules
   * @param {() => void} onChange
   */
  constructor(declared, usual, rules, onChange) {
    const changed = declared.filter(({ name }) => rules[name] !== usual[name]);
    this.declared = declared;
    this.usual = usual;
    this.onChange = onChange;
    this.changes = new Map(changed.map(({ name }) => [name, rules[name]]));
    this.rows = el("div", { class: "fields" });
    this.count = el("span", { class: "changes" });
    this.resetAll = el("button", { type: "button", class: "reset", onclick: () => this.reset() }, t("setup.reset_all"));
    const summary = el("summary", {}, t("setup.house"), " ", this.count);
    this.element = el("details", { open: changed.length > 0 }, summary, this.resetAll, this.rows);
    this.draw();
  }

  /** @returns {Rules} */
  get rules() {
    return { ...this.usual, ...Object.fromEntries(this.changes) };
  }

  /** @param {Rules} usual */
  setPreset(usual) {
    this.usual = usual;
    this.draw();
    this.onChange();
  }

  /** @param {string} [name] All, if none is named. */
  reset(name) {
    if (name) this.changes.delete(name);
    else this.changes.clear();
    this.draw();
    this.onChange();
  }

  /**
   * Bring a rule that the server refused into view.
   * @param {string} name
   */
  pointAt(name) {
    const input = name && find(`#rule-${CSS.escape(name)}`);
    if (!input) return;
    this.element.open = true;
    input.ariaInvalid = "true";
    input.focus();
    input.scrollIntoView({ block: "center" });
  }

  draw() {
    const rows = this.declared.map((rule) => this.row(rule));
    fill(this.rows, rows);
    this.markChanges();
  }

  /** @param {HouseRule} rule */
  row(rule) {
    const { name } = rule;
    const input = ruleInput(rule, this.rules[name], (value) => {
      if (value === this.usual[name]) this.changes.delete(name);
      else this.changes.set(name, value);
      input.ariaInvalid = null;
      this.markChanges();
      this.onChange();
    });
    const back = t("setup.reset", { value: ruleValue(name, this.usual[name]) });
    const reset = el(
      "button",
      { type: "button", class: "reset", "data-key": name, onclick: () => this.reset(name) },
      back,
    );
    return el("div", {}, el("label", { for: input.id }, t(`rule.${name}`)), input, reset);
  }

  markChanges() {
    const { rules, usual } = this;
    const changed = this.declared.map(({ name }) => rules[name] !== usual[name]);
    const count = changed.filter(Boolean).length;
    changed.forEach((differs, place) => this.rows.children[place].classList.toggle("changed", differs));
    this.count.textContent = count ? t("setup.changes", { count }) : "";
    this.resetAll.hidden = !count;
  }
}
