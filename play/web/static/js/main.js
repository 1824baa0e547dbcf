// Starts the page, and connects each `data-act` to what it does.

import * as api from "./base/api.js";
import { $, closest } from "./base/dom.js";
import { change, followCommandLine, settings } from "./base/settings.js";
import { applyLanguage, loadWords } from "./base/words.js";
import { fitBoard } from "./board/fit.js";
import * as hand from "./board/hand.js";
import { animated } from "./board/motion.js";
import { showPanel, togglePanel } from "./board/panel.js";
import { complain } from "./dialogs/dialog.js";
import { showHelp } from "./dialogs/help.js";
import { showMatches } from "./dialogs/matches.js";
import { showMenu } from "./dialogs/menu.js";
import { offeredRules } from "./dialogs/setup.js";
import * as follow from "./follow/follow.js";
import { listenToHand } from "./match/drag.js";
import * as game from "./match/game.js";
import { KEYS, listenToKeys } from "./match/keys.js";
import * as moves from "./match/moves.js";
import { hideTip } from "./match/tip.js";
import * as places from "./places.js";
import * as playing from "./playing.js";
import { redrawReplay, replayedRules, step } from "./review/replay.js";

function redraw() {
  playing.redraw();
  redrawReplay();
}

function applySettings() {
  const translated = document.documentElement.lang !== settings.language;
  document.body.dataset.colours = settings.colours;
  applyLanguage();
  if (translated) {
    hand.clearHand(); // Its cards are in the old language, as is a tip.
    hideTip();
  }
  redraw();
}

function toggleSort() {
  change("sort", settings.sort === "suit" ? "rank" : "suit");
  animated(redraw);
}

/** Where a browser has no full screen, as on an iPhone, the cards still grow. */
function toggleFullScreen() {
  const large = document.body.classList.toggle("large");
  if (large) document.documentElement.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
  fitBoard();
}

async function help() {
  const rules =
    replayedRules() ?? (follow.shownState() ?? game.latestState())?.rules ?? offeredRules(await api.lobby());
  showHelp(rules, KEYS);
}

/** @type {Record<string, (data: DOMStringMap) => unknown>} Each is given its element's other `data-` attributes. */
const ACTIONS = {
  draw: ({ source = "stock" }) => moves.draw(source),
  pile: ({ source = "top" }) => moves.tapPile(source),
  meld: moves.meld,
  lay: ({ meld }) => (meld ? moves.tapMeld(Number(meld)) : moves.layOff()),
  discard: moves.discard,
  undo: playing.undo,
  tip: playing.tip,
  next: playing.nextRound,
  sheet: playing.openSheet,
  retry: game.reload,
  sort: toggleSort,
  panel: togglePanel,
  fullscreen: toggleFullScreen,
  menu: () => showMenu(applySettings),
  help,
  matches: () => showMatches(places.goToRecord),
  setup: places.goToSetup,
  position: places.goToPosition,
  follow: places.goToFollowSetup,
  followed: (data) => places.goToFollowed(Number(data.game)),
  unfollow: (data) => places.offerToRemoveFollowed(Number(data.game)),
  correct: follow.correct,
  resume: ({ match }) => places.goToMatch(Number(match)),
  review: ({ match }) => places.goToReview(Number(match)),
  practise: ({ place }) => places.goToRetry(Number(place)),
  remove: ({ match }) => places.removePractice(Number(match)).then(() => showMatches(places.goToRecord)),
  leave: places.goBackToMatch,
};

/** @param {MouseEvent} event */
async function onClick(event) {
  const data = closest(event.target, "[data-act]")?.dataset;
  try {
    if (data?.act) await ACTIONS[data.act](data);
  } catch (error) {
    complain(error);
  }
}

function escape() {
  hand.select([]);
  follow.unselect();
  hideTip();
  showPanel(false);
  playing.redrawControls();
}

function listen() {
  addEventListener("click", onClick);
  addEventListener("resize", fitBoard);
  addEventListener("popstate", places.followAddress);
  document.addEventListener("fullscreenchange", () => {
    document.body.classList.toggle("large", Boolean(document.fullscreenElement));
    fitBoard();
  });
  moves.ignoreSecondTaps();
  listenToHand();
  listenToKeys({ escape, help: () => help().catch(complain), step });
}

/**
 * Whether the command line named other rules or another opponent than the match on the table has.
 * @param {Lobby} lobby
 */
function askedForAnother({ asked }) {
  const state = game.latestState();
  if (!state) return follow.isOpen() && (asked.rules || asked.opponent);
  const otherRules = asked.rules && JSON.stringify(asked.rules) !== JSON.stringify(state.rules);
  return otherRules || (asked.opponent && asked.opponent !== state.opponent);
}

async function loadArt() {
  document.body.append(new DOMParser().parseFromString(await api.art(), "image/svg+xml").documentElement);
}

async function start() {
  const linked = Boolean(location.hash);
  const [lobby] = await Promise.all([api.lobby(), loadArt()]);
  followCommandLine(lobby);
  applySettings();
  listen();
  await places.followAddress();
  if (!linked && askedForAnother(lobby)) await places.goToSetup();
}

loadWords().then(
  () => start().catch(complain),
  () => ($("#unreachable").hidden = false),
);
