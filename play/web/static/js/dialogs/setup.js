// The form for a new match.

import * as api from "../base/api.js";
import { el, fill } from "../base/dom.js";
import { opponentName, t, wordOr } from "../base/words.js";
import { complain, picker, showDialog } from "./dialog.js";
import { HouseRules } from "./house.js";

/** @typedef {{opponent: string, preset: string, players: number}} Chosen */
/** @typedef {{opponent: string, rules: Rules}} Choice */
/**
 * @typedef {object} Options
 * @property {boolean} [real] The other players are people.
 * @property {string[]} [leftOut] Of the rows "players" and "opponent".
 * @property {() => void} [onChange]
 */

/**
 * What the command line asked for, until a match is started; then what was played last.
 * @param {Lobby} lobby
 * @param {Choice} [last]
 */
export const offeredRules = (lobby, last) => lobby.asked.rules ?? last?.rules ?? lobby.usual.rules;

/** @type {(lobby: Lobby, last?: Choice) => string} */
function offeredOpponent({ asked, opponents, usual }, last) {
  return asked.opponent ?? opponents.find((label) => label === last?.opponent) ?? usual.opponent;
}

/** @type {(lobby: Lobby, chosen: Chosen) => Child} */
function aboutOpponent({ statistics }, { opponent, players }) {
  const wins = statistics.find((line) => line.opponent === opponent && line.computers === players - 1);
  return [wordOr(`about.${opponent}`, ""), " ", wins && el("b", {}, t("stats.won", wins))];
}

/**
 * The rows of keys, which change `chosen`.
 * @param {Lobby} lobby
 * @param {Chosen} chosen
 * @param {Required<Options>} options
 */
function pickers(lobby, chosen, { real, leftOut, onChange }) {
  const aboutLevel = el("p", { class: "about" }, aboutOpponent(lobby, chosen));
  const aboutPreset = el("p", { class: "about" }, wordOr(`about.${chosen.preset}`, ""));
  /** @param {Partial<Chosen>} values */
  const choose = (values) => {
    Object.assign(chosen, values);
    fill(aboutLevel, aboutOpponent(lobby, chosen));
    fill(aboutPreset, wordOr(`about.${chosen.preset}`, ""));
    onChange();
  };
  const players = picker({
    name: "players",
    legend: t(real ? "players" : "setup.computers"),
    values: Object.keys(lobby.presets[chosen.preset]).map(Number),
    label: (count) => String(count - 1),
    chosen: chosen.players,
    onPick: (count) => choose({ players: count }),
  });
  const levels = picker({
    name: "opponent",
    legend: t(real ? "own.level" : "setup.level"),
    values: lobby.opponents,
    label: opponentName,
    chosen: chosen.opponent,
    onPick: (opponent) => choose({ opponent }),
  });
  const presets = picker({
    name: "preset",
    legend: t("rules"),
    values: Object.keys(lobby.presets),
    label: (preset) => t(`preset.${preset}`),
    chosen: chosen.preset,
    onPick: (preset) => choose({ preset }),
  });
  return [
    !leftOut.includes("players") && players,
    !leftOut.includes("opponent") && [levels, aboutLevel],
    presets,
    aboutPreset,
  ];
}

/**
 * The fields for the opponents and the rules.
 * @param {Lobby} lobby
 * @param {Choice | undefined} last
 * @param {Options} options
 */
export function matchFields(lobby, last, { real = false, leftOut = [], onChange = () => {} } = {}) {
  const rules = offeredRules(lobby, last);
  const chosen = { opponent: offeredOpponent(lobby, last), preset: rules.preset, players: rules.players };
  const usual = () => lobby.presets[chosen.preset][chosen.players];
  const house = new HouseRules(lobby.house_rules, usual(), rules, onChange);
  const keys = pickers(lobby, chosen, { real, leftOut, onChange: () => house.setPreset(usual()) });
  return { fields: [keys, house.element], house, choice: () => ({ opponent: chosen.opponent, rules: house.rules }) };
}

/**
 * @param {MatchState | undefined} last
 * @param {(state: MatchState) => void} onStart
 */
export async function showSetup(last, onStart) {
  const { fields, house, choice } = matchFields(await api.lobby(), last);
  const deal = el("button", { class: "main", type: "submit", form: "setup", autofocus: true }, t("setup.deal"));

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    deal.disabled = true;
    deal.textContent = t("setup.shuffling");
    try {
      onStart(await api.start(house.rules, choice().opponent));
    } catch (error) {
      complain(error);
      if (error instanceof api.Refusal) house.pointAt(error.field);
    }
    deal.disabled = false;
    deal.textContent = t("setup.deal");
  }

  // The server checks the rules. The browser would do so in its own language, and silently for a folded field.
  showDialog("setup", t("new_match"), el("form", { id: "setup", novalidate: true, onsubmit }, fields), deal);
}
