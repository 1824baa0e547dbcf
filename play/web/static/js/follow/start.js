// Beginning to follow a real game, and the list of those that are saved.

import * as api from "../base/api.js";
import { el } from "../base/dom.js";
import { plain, t } from "../base/words.js";
import { complain, showDialog } from "../dialogs/dialog.js";
import { playedText, rulesText } from "../dialogs/matches.js";
import { matchFields } from "../dialogs/setup.js";
import { askDeal } from "./rounds.js";
import { keepChoice, withKeptChoice } from "../position/kept.js";

/** @param {SavedFollowed} game */
function gameLine(game) {
  const about = [
    el("b", {}, game.scores.map(plain).join(" : ")),
    el("small", {}, playedText(game)),
    el("small", {}, rulesText(game)),
  ];
  return el(
    "li",
    {},
    el("span", {}, about),
    el("button", { "data-act": "unfollow", "data-game": game.id }, t("follow.remove")),
    el("button", { "data-act": "followed", "data-game": game.id }, t(game.finished ? "follow.show" : "resume")),
  );
}

/** @param {() => Promise<unknown>} onYes */
export function askToRemove(onYes) {
  showDialog("question", t("follow.remove_title"), el("p", {}, t("follow.remove_why")), [
    el("button", { autofocus: true, "data-act": "follow" }, t("cancel")),
    el("button", { class: "main", onclick: () => onYes().catch(complain) }, t("follow.remove")),
  ]);
}

/** @param {(state: FollowedState) => void} onStart */
export async function showFollowSetup(onStart) {
  const lobby = withKeptChoice(await api.lobby());
  const onChange = () => keepChoice(match.choice());
  const match = matchFields(lobby, undefined, { real: true, leftOut: ["opponent"], onChange });

  async function enterDeal() {
    try {
      const rules = await api.checkedRules(match.house.rules);
      askDeal(rules, 0, (view) => api.follow(view).then(onStart, complain));
    } catch (error) {
      complain(error);
      if (error instanceof api.Refusal) match.house.pointAt(error.field);
    }
  }

  /** @type {(title: string, finished: boolean) => Child} */
  function list(title, finished) {
    const games = lobby.followed.filter((game) => Boolean(game.finished) === finished);
    return games.length > 0 && [el("h3", {}, title), el("ol", { class: "saved" }, games.map(gameLine))];
  }

  const about = el("p", {}, t("follow.about"));
  showDialog(
    "follow",
    t("follow.title"),
    [about, match.fields, list(t("stats.open"), false), list(t("stats.finished"), true)],
    [
      el("button", { "data-act": "position" }, t("follow.under_way")),
      el("button", { class: "main", autofocus: true, onclick: enterDeal }, t("follow.enter_deal")),
    ],
  );
}
