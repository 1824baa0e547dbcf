// Starts the page, and connects each `data-act` to what it does.

import { get } from "./api.js";
import { fitBoard } from "./board.js";
import { offerFirstMatch } from "./controls.js";
import { clearNotice, complain } from "./dialogs.js";
import { allowDragging } from "./drag.js";
import * as match from "./game.js";
import * as hand from "./hand.js";
import { listenToKeys } from "./keys.js";
import { showMatches } from "./matches.js";
import { showHelp, showMenu } from "./menu.js";
import { animated } from "./motion.js";
import { showPanel } from "./panel.js";
import { leaveReplay, openReplay, redrawReplay, step } from "./replay.js";
import { change, settings } from "./settings.js";
import { showSetup } from "./setup.js";
import { hideTip } from "./tip.js";
import { loadWords } from "./words.js";

const { game } = match;

function redraw() {
  match.redraw();
  redrawReplay();
}

function openMatch(state) {
  leaveReplay();
  match.open(state);
}

async function applySettings() {
  document.body.dataset.colours = settings.colours;
  if (document.documentElement.lang !== settings.language) hand.clearHand(); // Its cards are in the old language.
  await loadWords();
  redraw();
}

/** Where a browser has no full screen, as on an iPhone, the cards still grow. */
function toggleFullScreen() {
  const large = document.body.classList.toggle("large");
  const request = large
    ? document.documentElement.requestFullscreen?.()
    : document.fullscreenElement && document.exitFullscreen();
  request?.catch(() => {});
  fitBoard();
}

function tapPile({ source = "top" }) {
  if (game.state.scene.phase === "draw") return match.play({ verb: "draw", source });
  return match.play({ verb: "discard", cards: hand.selected() });
}

const MOVES = {
  draw: ({ source }) => match.play({ verb: "draw", source }),
  pile: tapPile,
  meld: () => match.play({ verb: "meld", cards: hand.selected() }),
  lay: ({ meld }) => match.play({ verb: "lay", cards: hand.selected(), meld: Number(meld) }),
  discard: () => match.play({ verb: "discard", cards: hand.selected() }),
  undo: match.undo,
  tip: match.tip,
  next: match.nextRound,
  sheet: match.openSheet,
  retry: match.reload,
};

const ACTIONS = {
  select(_, node) {
    if (!game.active) return;
    hand.toggle(node);
    clearNotice();
    match.redrawControls();
  },
  sort() {
    change("sort", settings.sort === "suit" ? "rank" : "suit");
    animated(redraw);
  },
  panel: () => showPanel(!document.body.classList.contains("panel-open")),
  fullscreen: toggleFullScreen,
  menu: () => showMenu(applySettings),
  help: () => showHelp(game.state?.rules),
  setup: () => showSetup(game.state, openMatch),
  matches: () => showMatches(openReplay),
  resume: async (data) => openMatch(await get(`matches/${data.match}`)),
  review: async (data) => openReplay(await get(`matches/${data.match}/record`), `/api/matches/${data.match}/record`),
  leave: () => (game.state ? ACTIONS.resume({ match: game.state.id }) : location.reload()),
};

async function onClick(event) {
  const node = event.target.closest("[data-act]");
  const act = node?.dataset.act;
  // The second half of a double click would land on whatever the first one brought up.
  const action = ACTIONS[act] ?? (game.active && event.detail < 2 && MOVES[act]);
  try {
    if (action) await action(node.dataset, node);
  } catch (error) {
    complain(error);
  }
}

function escape() {
  hand.select([]);
  hideTip();
  showPanel(false);
  match.redrawControls();
}

function listen() {
  addEventListener("click", onClick);
  addEventListener("resize", fitBoard);
  document.addEventListener("fullscreenchange", () => {
    document.body.classList.toggle("large", Boolean(document.fullscreenElement));
    fitBoard();
  });
  allowDragging(match.redrawControls);
  listenToKeys({ escape, help: ACTIONS.help, step });
}

/** Whether the command line named other rules or another opponent than the saved match has. */
function askedForAnother(asked) {
  const differs = (key) => asked[key] && JSON.stringify(asked[key]) !== JSON.stringify(game.state?.[key]);
  return differs("rules") || differs("opponent");
}

async function start() {
  const [art, lobby] = await Promise.all([fetch("/static/art.svg").then((file) => file.text()), get("lobby")]);
  document.body.append(new DOMParser().parseFromString(art, "image/svg+xml").documentElement);
  settings.language = lobby.asked.language ?? settings.language;
  await applySettings();
  listen();
  const [latest] = lobby.matches;
  if (latest) await ACTIONS.resume({ match: latest.id }).catch(complain);
  if (!game.state) offerFirstMatch();
  if (!latest || askedForAnother(lobby.asked)) await ACTIONS.setup();
}

start().catch(async (error) => {
  await loadWords();
  complain(error);
});
