// The form for a new match.

import { get, post } from "./api.js";
import { complain, picker, showDialog } from "./dialogs.js";
import { el, fill } from "./dom.js";
import { opponentName, t, wordOr } from "./words.js";

export const houseFields = (rules) => Object.keys(rules).filter((field) => field !== "preset" && field !== "players");

/** What the command line asked for, until a match is started; then what was played last. */
function firstChoices(lobby, last) {
  const { asked } = lobby;
  const rules = asked.rules ?? last?.rules ?? lobby.usual.rules;
  const usual = lobby.presets[rules.preset][rules.players];
  const changed = houseFields(rules).filter((field) => rules[field] !== usual[field]);
  return {
    opponent: [asked.opponent, last?.opponent, lobby.usual.opponent].find((label) => lobby.opponents.includes(label)),
    preset: rules.preset,
    players: rules.players,
    house: Object.fromEntries(changed.map((field) => [field, rules[field]])),
  };
}

function houseInput(lobby, field, value, set) {
  if (typeof value === "boolean") {
    return el("input", { type: "checkbox", name: field, checked: value, onchange: (e) => set(e.target.checked) });
  }
  if (typeof value === "string") {
    return el(
      "select",
      { name: field, onchange: (e) => set(e.target.value) },
      lobby.choices[field].map((name) => el("option", { value: name, selected: name === value }, t(`${field}.${name}`))),
    );
  }
  const [min, max] = lobby.ranges[field];
  return el("input", {
    type: "number",
    name: field,
    value,
    min,
    max,
    required: true,
    oninput: (e) => set(e.target.valueAsNumber),
  });
}

function form(lobby, chosen, start) {
  const [fields, about] = [el("div", { class: "fields" }), el("p", { class: "about" })];
  const rules = () => ({ ...lobby.presets[chosen.preset][chosen.players], ...chosen.house });
  const choose = (values) => {
    Object.assign(chosen, values);
    const line = lobby.statistics.find((s) => s.opponent === chosen.opponent && s.computers === chosen.players - 1);
    fill(about, wordOr(`about.${chosen.opponent}`, ""), " ", line && el("b", {}, t("stats.won", line)));
    fill(
      fields,
      houseFields(rules()).map((field) =>
        el(
          "label",
          {},
          el("span", {}, t(`rule.${field}`)),
          houseInput(lobby, field, rules()[field], (value) => (chosen.house[field] = value)),
        ),
      ),
    );
  };
  const onsubmit = (event) => {
    event.preventDefault();
    start({ rules: rules(), opponent: chosen.opponent }, event.submitter);
  };
  choose({});
  const seats = Object.keys(lobby.presets[chosen.preset]).map((players) => [Number(players), players - 1]);
  const levels = lobby.opponents.map((label) => [label, opponentName(label)]);
  const presets = Object.keys(lobby.presets).map((name) => [name, t(`preset.${name}`)]);
  return el(
    "form",
    { onsubmit },
    picker("players", t("setup.computers"), seats, chosen.players, (players) => choose({ players })),
    picker("opponent", t("setup.level"), levels, chosen.opponent, (opponent) => choose({ opponent })),
    about,
    picker("preset", t("rules"), presets, chosen.preset, (preset) => choose({ preset, house: {} })),
    el("details", { open: Object.keys(chosen.house).length > 0 }, el("summary", {}, t("setup.house")), fields),
    el("footer", {}, el("button", { class: "main", type: "submit", autofocus: true }, t("setup.deal"))),
  );
}

export async function showSetup(last, onStart) {
  const lobby = await get("lobby");
  const start = async (body, button) => {
    button.disabled = true;
    button.textContent = t("setup.shuffling");
    await post("matches", body).then(onStart, complain);
    button.disabled = false;
    button.textContent = t("setup.deal");
  };
  showDialog("setup", t("new_match"), form(lobby, firstChoices(lobby, last), start));
}
