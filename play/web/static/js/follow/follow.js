// A real game on the table: sends what the person tells of it, and redraws.

import * as api from "../base/api.js";
import { $, el } from "../base/dom.js";
import { realName, t } from "../base/words.js";
import { drawBoard } from "../board/board.js";
import { cardName } from "../board/cards.js";
import { clearHand, select } from "../board/hand.js";
import { JOKER, Keypad, copiesOf, cycled } from "../board/keypad.js";
import { animated } from "../board/motion.js";
import { announce, drawPanel } from "../board/panel.js";
import { askShape, clearNotice, closeDialog, complain, dialogIsOpen, notice } from "../dialogs/dialog.js";
import { showSheet } from "../match/sheet.js";
import { hideTip, showTip } from "../match/tip.js";
import { EnteredPosition } from "../position/entered.js";
import { showPositionForm } from "../position/form.js";
import { drawControls, onwards, showsKeypad } from "./controls.js";
import { askCount, askDeal } from "./rounds.js";

/** @type {Following | null} */
let following = null;
/** @type {Promise<unknown> | null} The request that is on its way. */
let pending = null;
/** @type {Keypad | undefined} Made anew for each language. */
let keypad;

export const isOpen = () => following !== null;
export const shownState = () => following?.state;

/** @param {FollowedState} state */
const namesIn = ({ scene }) => scene.seats.map((_, seat) => realName(seat));

export function redrawControls() {
  if (!following) return;
  const { state, chosen } = following;
  drawControls(following);
  keypad?.show({ rules: state.rules, chosen, possible: state.possible });
}

export function redraw() {
  if (!following) return;
  const { id, revision, rules, rounds, scene, log, picked_up: pickedUp } = following.state;
  const names = namesIn(following.state);
  const stage = { scene, log, rules, rounds, pickedUp, names, handKey: `followed/${id}/${scene.round}` };
  if (!keypad || $("#keypad").lang !== document.documentElement.lang) {
    keypad = new Keypad(tapKey);
    $("#keypad").replaceChildren(keypad.element);
    $("#keypad").lang = document.documentElement.lang;
  }
  redrawControls(); // First, since the room for the melds depends on it.
  drawBoard(stage);
  drawPanel(stage);
  redrawControls(); // Again, to mark the new cards.
  document.body.dataset.revision = String(revision);
}

/** @param {FollowedState} state */
function show(state, { moved = false } = {}) {
  const event = moved ? state.log.at(-1) : null;
  // A card may be tapped before the draw that came ahead of it has been told.
  const chosen = event?.source && state.scene.player !== 0 ? (following?.chosen ?? []) : [];
  following = { state, chosen, drawing: false };
  hideTip();
  select([]);
  if (!event) return redraw();
  announce(event, namesIn(state));
  animated(redraw, event);
  if (dialogIsOpen()) return;
  if (state.stage === "count") nextRound();
  else openSheet();
}

/**
 * One request at a time, so that a second press while it is on its way does nothing.
 * @template Answer
 * @param {(state: FollowedState) => Promise<Answer>} request
 * @param {(answer: Answer) => void} onAnswer
 */
async function ask(request, onAnswer) {
  const state = !pending && following?.state;
  if (!state) return;
  const isShown = () => following?.state === state;
  $("#table").ariaBusy = "true";
  clearNotice();
  pending = request(state)
    .then((answer) => isShown() && onAnswer(answer))
    .catch(async (error) => {
      const isStale = error instanceof api.Refusal && error.key === "stale";
      if (isStale) closeDialog();
      complain(error);
      const now = isStale && (await api.followed(state.id).catch(complain));
      if (now && isShown()) show(now);
    });
  await pending;
  pending = null;
  $("#table").ariaBusy = "false";
}

/**
 * The rules' refusals speak to the mover, who may be another than the person.
 * @type {(error: unknown, seat: number) => never}
 */
function refuseFor(error, seat) {
  if (seat === 0 || !(error instanceof api.Refusal && error.breaksRule)) throw error;
  throw new api.Refusal(error.key, t("follow.refused", { name: realName(seat), why: error.message }));
}

/** @param {MoveRequest} move */
function send(move) {
  ask(
    (state) => api.tellMove(state, move).catch((error) => refuseFor(error, state.scene.player)),
    (answer) => {
      if (!("choices" in answer)) return show(answer, { moved: true });
      const { choices, melds } = answer;
      askShape(choices, (index) => send({ ...move, shape: choices[index], meld: melds[index] }));
    },
  );
}

/** @param {boolean} drawing */
function askForDrawnCard(drawing) {
  if (!following) return;
  following.drawing = drawing;
  hideTip();
  clearNotice();
  redraw();
}

/**
 * Tell of the mover's move. Another player's cards are those chosen on the keypad.
 * @param {MoveRequest} move
 */
export function play(move) {
  if (!following) return;
  const { scene, draws } = following.state;
  if (move.source === "stock" && draws.includes("stock") && scene.stock > 0) askForDrawnCard(true);
  else if (scene.player === 0 || move.verb === "draw") send(move);
  else if (!following.chosen.length && scene.phase === "play") notice(t("follow.no_cards"));
  else send({ ...move, cards: following.chosen });
}

/** @param {Card} card */
function tapKey(card) {
  if (!following || !showsKeypad(following)) return;
  const { state, chosen, drawing } = following;
  const copies = copiesOf(state.possible, card);
  if (!copies) return notice(t("error.position.not_there", { cards: cardName(card) }));
  if (drawing) return send({ verb: "draw", source: "stock", drawn: card });
  following.chosen = cycled(chosen, card, card === JOKER ? copies : 1);
  clearNotice();
  redrawControls();
}

/** @param {Turn} turn */
function playTurn(turn) {
  if (turn.steps[0].verb === "stock") return askForDrawnCard(true);
  ask(
    (state) => api.tellTurn(state, turn),
    (state) => show(state, { moved: true }),
  );
}

export const tip = () =>
  ask(api.followedTip, (answer) => {
    askForDrawnCard(false);
    showTip(answer, playTurn, redrawControls);
  });

/** Each press takes back a step, so one that comes early waits for its turn. */
export async function undo() {
  if (following?.drawing) return askForDrawnCard(false);
  const id = following?.state.id;
  while (pending) await pending;
  if (following?.state.id === id) await ask(api.undoTold, show);
}

export function unselect() {
  if (following) following.chosen = [];
}

export function openSheet() {
  const state = following?.state;
  if (!state?.sheet) return;
  const { act, label } = onwards(state);
  const button = el("button", { class: "main", "data-act": act, autofocus: true }, label);
  showSheet({ state, names: namesIn(state) }, { scene: state.scene, sheet: state.sheet }, button);
}

/** @param {object} view */
const tellPosition = (view) =>
  ask(
    (state) => api.tellPosition(state, view),
    (state) => open(state),
  );

/** Ask for what the next round needs: first the points in the hands, and then the deal. */
export function nextRound() {
  const state = following?.state;
  if (state?.stage === "deal") askDeal(state.rules, state.next_to_begin, tellPosition);
  if (state?.stage !== "count") return;
  /** @param {FollowedState} counted */
  const showCounted = (counted) => {
    show(counted);
    openSheet();
  };
  askCount(state, (held) => ask((now) => api.tellCount(now, held), showCounted));
}

export async function correct() {
  const state = following?.state;
  if (!state) return;
  if (!state.view) return notice(t(`error.stage.${state.stage}`));
  const lobby = await api.lobby();
  const source = state.log.findLast((event) => event.source)?.source;
  showPositionForm({
    title: t("follow.correct"),
    lobby: { ...lobby, asked: { ...lobby.asked, rules: state.rules } },
    position: EnteredPosition.from({ ...state.view, rules: state.rules }, source),
    actions: [{ label: t("follow.save"), send: tellPosition }],
    leftOut: ["players", "opponent"],
  });
}

/** @param {FollowedState} state */
export function open(state) {
  closeDialog();
  clearHand();
  document.body.classList.add("following");
  show(state);
}

export function leave() {
  following = null;
  document.body.classList.remove("following", "keypad");
  hideTip();
}
