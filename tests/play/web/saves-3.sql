PRAGMA user_version = 3;
BEGIN TRANSACTION;
CREATE TABLE followed (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- The address of a removed game never leads to another.
    revision INTEGER NOT NULL,
    played TEXT NOT NULL,
    rules TEXT NOT NULL,  -- JSON.
    steps TEXT NOT NULL,  -- JSON: what the person has told of a real game, in order.
    scores TEXT NOT NULL, -- JSON. The last two follow from the steps, and are kept for the list.
    finished INTEGER NOT NULL
);
INSERT INTO "followed" VALUES(1,0,'2026-12-30T05:14:49.132Z','{"preset": "danish", "players": 2, "decks": 1, "jokers": 3, "hand_size": 7, "pile_draw": "top_or_all", "pile_penalty": 0, "quiet_first_turn": true, "layoff_needs_meld": true, "joker_swap": true, "closing_discard": true, "sets": true, "wrap": false, "face_values": false, "low_ace_points": 15, "joker_points": 25, "going_out_bonus": 0, "reshuffles": 2, "target": 500, "stall_turns": 40, "max_rounds": 100}','[{"view": {"seat": 0, "hand": ["KC", "7H", "8H"], "hand_sizes": [3, 5], "stock_size": 46, "laid": [0, 0], "pile": ["2C"], "melds": [], "player": 0, "phase": "draw", "opened": [false, false], "first_turn": [false, false], "scores": [0, 0], "round": 0, "stock_outs": 0, "duty": null, "top_taken": [], "penalties": [0, 0], "idle_turns": 0, "progressed": false, "known": [[], []], "discarded": [[], []], "passed": [[], []], "unlaid": [[], []], "last_discard": [null, null], "reshuffled": [], "rules": {"preset": "danish", "players": 2, "decks": 1, "jokers": 3, "hand_size": 7, "pile_draw": "top_or_all", "pile_penalty": 0, "quiet_first_turn": true, "layoff_needs_meld": true, "joker_swap": true, "closing_discard": true, "sets": true, "wrap": false, "face_values": false, "low_ace_points": 15, "joker_points": 25, "going_out_bonus": 0, "reshuffles": 2, "target": 500, "stall_turns": 40, "max_rounds": 100}}}, {"moves": [["draw stock", null]], "drawn": "9H"}, {"moves": [["meld 7H 8H 9H", null]]}, {"moves": [["discard KC", null]]}, {"points": [15, -35]}, {"view": {"seat": 0, "hand": ["2C", "3C", "4C", "AS"], "hand_sizes": [4, 4], "stock_size": 46, "laid": [0, 0], "pile": ["KD"], "melds": [], "player": 1, "phase": "draw", "opened": [false, false], "first_turn": [true, true], "scores": [15, -35], "round": 1, "stock_outs": 0, "duty": null, "top_taken": [], "penalties": [0, 0], "idle_turns": 0, "progressed": false, "known": [[], []], "discarded": [[], []], "passed": [[], []], "unlaid": [[], []], "last_discard": [null, null], "reshuffled": [], "rules": {"preset": "danish", "players": 2, "decks": 1, "jokers": 3, "hand_size": 7, "pile_draw": "top_or_all", "pile_penalty": 0, "quiet_first_turn": true, "layoff_needs_meld": true, "joker_swap": true, "closing_discard": true, "sets": true, "wrap": false, "face_values": false, "low_ace_points": 15, "joker_points": 25, "going_out_bonus": 0, "reshuffles": 2, "target": 500, "stall_turns": 40, "max_rounds": 100}}}, {"moves": [["draw top", null]]}, {"moves": [["discard 5S", null]]}]','[15, -35]',0);
CREATE TABLE matches (
    id INTEGER PRIMARY KEY,
    revision INTEGER NOT NULL,  -- Rises with every change, so that a stale one can be refused.
    played TEXT NOT NULL,       -- When it last changed, in UTC.
    opponent TEXT NOT NULL,
    computers INTEGER NOT NULL,
    rules TEXT NOT NULL,        -- JSON.
    seed TEXT NOT NULL,
    moves TEXT NOT NULL,        -- JSON: a list of gestures, each a list of [move, meld].
    score INTEGER NOT NULL,     -- The last four follow from the moves, and are kept for the lists.
    best_other INTEGER NOT NULL,
    finished INTEGER NOT NULL,
    won INTEGER NOT NULL
, position TEXT, decisions INTEGER, mistakes INTEGER);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('followed',1);
COMMIT;
