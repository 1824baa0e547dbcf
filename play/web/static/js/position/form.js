// The form for a position, which serves both to ask for advice and to correct a game that is being followed.

import { Refusal } from "../base/api.js";
import { el, fill, find } from "../base/dom.js";
import { t } from "../base/words.js";
import { Keypad } from "../board/keypad.js";
import { clearNotice, complain, notice, showDialog } from "../dialogs/dialog.js";
import { matchFields } from "../dialogs/setup.js";
import { cardsOf } from "./entered.js";
import { positionFields } from "./fields.js";

/** @import { Choice } from "../dialogs/setup.js" */
/** @import { EnteredPosition } from "./entered.js" */

/**
 * @typedef {object} PositionForm
 * @property {string} title
 * @property {Lobby} lobby It offers the rules and the opponent.
 * @property {EnteredPosition} position
 * @property {{label: string, send: (view: object, choice: Choice) => Promise<unknown>}[]} actions The last is the main one.
 * @property {string[]} [leftOut] Of the rows for the players and the opponent.
 * @property {(choice: Choice) => void} [onChange]
 * @property {Child} [more] Goes at the end.
 */

/** Where each thing that can be missing is asked for. */
const QUESTIONS = ".taken, fieldset[class*=opened]:not(:has(:checked))";

/** @param {PositionForm} form */
export function showPositionForm({ title, lobby, position, actions, leftOut = [], onChange, more }) {
  const fields = el("div", { class: "position" });
  const keypad = new Keypad((card) => {
    position.tap(card, match.house.rules);
    redraw();
    find('.zone:has([aria-pressed="true"])')?.scrollIntoView({ block: "nearest" });
  });
  const match = matchFields(lobby, undefined, { real: true, leftOut, onChange: redraw });

  function redraw() {
    const { rules } = match.choice();
    clearNotice();
    position.fit(rules);
    fill(fields, positionFields({ position, rules, redraw }));
    keypad.show({ rules, chosen: cardsOf(position.active) });
    onChange?.(match.choice());
  }

  /** @type {(button: HTMLButtonElement, action: PositionForm["actions"][0]) => Promise<void>} */
  async function submit(button, { send }) {
    const choice = match.choice();
    const problem = position.problem(choice.rules);
    if (problem) {
      notice(t(problem));
      return find(QUESTIONS)?.scrollIntoView({ block: "nearest" });
    }
    button.disabled = true;
    await send(position.toView(choice.rules), choice).catch((error) => {
      complain(error);
      if (error instanceof Refusal) match.house.pointAt(error.field);
    });
    button.disabled = false;
  }

  const buttons = actions.map((action) => {
    const button = el("button", { class: action === actions.at(-1) && "main" }, action.label);
    button.addEventListener("click", () => submit(button, action));
    return button;
  });
  for (const kind of ["input", "change"]) fields.addEventListener(kind, () => onChange?.(match.choice()));
  redraw();
  showDialog("position", title, [fields, match.fields, more], [keypad.element, buttons]);
}
