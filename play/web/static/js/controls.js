// The line that says what to do, the buttons under the hand, and the marks on what can be tapped.

import { chips } from "./cards.js";
import { $, all, el, fill, icon } from "./dom.js";
import { selected } from "./hand.js";
import { eventText } from "./panel.js";
import { outcome } from "./sheet.js";
import { t } from "./words.js";

const SMALLEST_MELD = 3;

/** A `dim` button can still be pressed, so that the table can say why the move is not allowed. */
function button(act, label, { dim = false, kind = "", source = null, symbol = null } = {}) {
  const key = source ?? act;
  return el(
    "button",
    { class: `${kind}${dim ? " dim" : ""}`, "data-act": act, "data-source": source, "data-key": key },
    symbol && icon(symbol),
    el("span", {}, label),
  );
}

function drawButtons({ rules, draws }) {
  const sources = { top_or_all: ["stock", "top", "pile"], all: ["stock", "pile"], deep: ["stock", "top"] };
  return (rules.top_only ? ["stock", "top"] : sources[rules.pile_draw]).map((source) =>
    button("draw", t(`button.${source}`), { source, dim: !draws.includes(source), kind: "main" }),
  );
}

function playButtons(mine) {
  const count = mine ? selected().length : 0;
  return [
    button("meld", t("button.meld"), { dim: count < SMALLEST_MELD, kind: "main" }),
    button("discard", t("button.discard"), { dim: count !== 1, kind: "main" }),
  ];
}

function buttons({ state, between, stuck }, mine) {
  if (stuck) return button("retry", t("button.retry"), { kind: "main" });
  if (between) {
    const onwards = state.over
      ? button("setup", t("new_match"), { kind: "main" })
      : button("next", t("sheet.next"), { kind: "main" });
    return [button("sheet", t("button.sheet")), onwards];
  }
  return [
    button("undo", t("button.undo"), { dim: !state.can_undo, kind: "side", symbol: "undo" }),
    mine && state.scene.phase === "draw" ? drawButtons(state) : playButtons(mine),
    button("tip", t("button.tip"), { dim: !mine, kind: "side", symbol: "tip" }),
  ];
}

function prompt({ state, between, stuck }, names, mine) {
  const { scene, rules, log } = state;
  if (stuck) return stuck;
  if (between) return outcome(state, names);
  if (!mine)
    return log.at(-1)?.seat ? eventText(log.at(-1), names) : t("prompt.thinking", { name: names[scene.player] });
  const mayGoDeep = rules.pile_draw === "deep" && !rules.top_only && !scene.quiet;
  if (scene.phase === "draw") return t(mayGoDeep ? "prompt.draw_deep" : "prompt.draw");
  if (scene.duty) {
    const cost = rules.pile_penalty > 0 && t("prompt.penalty", { points: rules.pile_penalty });
    return [t(`prompt.duty.${scene.duty_kind}`), " ", rules.pile_draw !== "all" && chips(scene.duty.cards), " ", cost];
  }
  return t(scene.quiet ? "prompt.quiet" : "prompt.play");
}

function markTargets(state, mine) {
  const cards = mine && selected().length < SMALLEST_MELD ? selected() : [];
  for (const meld of all("#melds .meld")) {
    meld.classList.toggle(
      "inviting",
      cards.some((card) => state.fits[card]?.includes(Number(meld.dataset.meld))),
    );
  }
  for (const node of all("#supply [data-source]")) {
    node.classList.toggle("offered", mine && state.draws.includes(node.dataset.source));
  }
}

export const offerFirstMatch = () => fill($("#controls"), button("setup", t("new_match"), { kind: "main" }));

export function drawControls(game, names) {
  const mine = !game.between && game.state.scene.player === 0;
  document.body.dataset.turn = game.between ? "between" : mine ? game.state.scene.phase : "computer";
  fill($("#prompt"), prompt(game, names, mine));
  fill($("#controls"), buttons(game, mine));
  markTargets(game.state, mine);
}
