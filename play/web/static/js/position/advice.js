// Advice on a game of one's own: enter what you can see, get the best turns, and play on or follow the game.

import * as api from "../base/api.js";
import { el } from "../base/dom.js";
import { opponentName, t } from "../base/words.js";
import { complain, showDialog } from "../dialogs/dialog.js";
import { tipLegend, tipLine, tipReason } from "../match/tip.js";
import { EnteredPosition } from "./entered.js";
import { showPositionForm } from "./form.js";
import { keepChoice, keepPosition, keptPosition, withKeptChoice } from "./kept.js";

/** @typedef {{onPractice: (state: MatchState) => void, onFollow: (state: FollowedState) => void}} Onwards */

/** @type {(view: object, opponent: string, onwards: Onwards) => Promise<void>} */
async function showAdvice(view, opponent, { onPractice }) {
  const tip = await api.advise(view);
  const lines = tip.turns.map((_, place) => el("li", {}, tipLine(tip, place)));
  const playOn = el("button", { class: "main" }, t("own.play_on"));
  playOn.addEventListener("click", async () => {
    playOn.disabled = true;
    await api.practise(view, opponent).then(onPractice, complain);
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

/** @type {(lobby: Lobby, position: EnteredPosition, onwards: Onwards) => void} */
function showForm(lobby, position, onwards) {
  const clear = () => showForm(lobby, new EnteredPosition(), onwards);
  showPositionForm({
    title: t("own.title"),
    lobby: withKeptChoice(lobby),
    position,
    actions: [
      { label: t("follow.from_here"), send: (view) => api.follow(view).then(onwards.onFollow) },
      { label: t("own.ask"), send: (view, { opponent }) => showAdvice(view, opponent, onwards) },
    ],
    onChange: (choice) => {
      keepChoice(choice);
      keepPosition(position);
    },
    more: el("button", { class: "button", onclick: clear }, t("own.clear")),
  });
}

/** @param {Onwards} onwards */
export const showAdviceForm = async (onwards) => showForm(await api.lobby(), keptPosition(), onwards);
