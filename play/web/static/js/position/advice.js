// Advice on a game of one's own: enter what you can see, get the best moves, and play on if you like.

import * as api from "../base/api.js";
import { el, fill, find } from "../base/dom.js";
import { opponentName, t } from "../base/words.js";
import { clearNotice, complain, notice, showDialog } from "../dialogs/dialog.js";
import { matchFields } from "../dialogs/setup.js";
import { tipLegend, tipLine, tipReason } from "../match/tip.js";
import { EnteredPosition } from "./entered.js";
import { cardKeys, positionFields } from "./fields.js";

/** @import { Choice } from "../dialogs/setup.js" */

/** These last until the page is reloaded, so that a game can be followed from turn to turn. */
let position = new EnteredPosition();
/** @type {Choice | undefined} */
let lastChoice;

/** @type {(choice: Choice, onStart: (state: MatchState) => void) => Promise<void>} */
async function showAdvice({ opponent, rules }, onStart) {
  if (!position.hand.cards.length) return notice(t("own.no_hand"));
  const view = position.toView(rules);
  const tip = await api.advise(view);
  const lines = tip.turns.map((_, place) => el("li", {}, tipLine(tip, place)));
  const playOn = el("button", { class: "main" }, t("own.play_on"));
  playOn.addEventListener("click", async () => {
    playOn.disabled = true;
    await api.practise(view, opponent).then(onStart, complain);
    playOn.disabled = false;
  });
  const about = el("small", {}, t("own.about_play_on", { name: opponentName(opponent) }));
  showDialog(
    "advice",
    t("tip.from", { name: opponentName(tip.adviser) }),
    [el("ol", { class: "advice" }, lines), el("p", { class: "why" }, tipReason(tip, 0)), tipLegend(tip), about],
    [el("button", { "data-act": "position", autofocus: true }, t("own.change")), playOn],
  );
}

/**
 * @param {MatchState | undefined} last
 * @param {(state: MatchState) => void} onStart
 */
export async function showPositionForm(last, onStart) {
  const lobby = await api.lobby();
  if (lastChoice) lobby.asked = { ...lobby.asked, ...lastChoice }; // It outranks the command line.
  const fields = el("div", { class: "position" });
  let players = 0;
  function redraw() {
    clearNotice();
    position.keepSeats(players);
    fill(fields, positionFields({ position, players, redraw }));
  }
  const match = matchFields(lobby, last, (count) => {
    players = count;
    redraw();
  });
  const keys = cardKeys((card) => {
    position.add(card);
    redraw();
    find('.zone:has([aria-pressed="true"])')?.scrollIntoView({ block: "nearest" });
  });
  const clear = () => {
    position = new EnteredPosition();
    redraw();
  };
  const ask = () => {
    lastChoice = match.choice();
    showAdvice(lastChoice, onStart).catch((error) => {
      complain(error);
      if (error instanceof api.Refusal) match.house.pointAt(error.field);
    });
  };
  const clearButton = el("button", { class: "button", onclick: clear }, t("own.clear"));
  const askButton = el("button", { class: "main", onclick: ask }, t("own.ask"));
  showDialog("position", t("own.title"), [fields, match.fields, clearButton], [keys, askButton]);
}
