-- Saved matches as version 1 wrote them. Later versions must open this: never change it.
BEGIN TRANSACTION;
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
);
INSERT INTO "matches" VALUES(1,0,'2026-12-25T07:01:18.233Z','svaer',2,'{"preset": "danish", "players": 3, "decks": 1, "jokers": 3, "hand_size": 7, "pile_draw": "top_or_all", "pile_penalty": 0, "quiet_first_turn": true, "layoff_needs_meld": true, "joker_swap": true, "closing_discard": true, "sets": true, "wrap": false, "face_values": false, "low_ace_points": 15, "joker_points": 25, "going_out_bonus": 0, "reshuffles": 2, "target": 150, "stall_turns": 40, "max_rounds": 100}','9223372036854775815','[[["draw top", null]], [["discard 9S", null]], [["draw top", null]], [["discard KC", null]], [["draw stock", null]], [["discard 2H", null]], [["draw stock", null]], [["meld 4D 5D 6D", null]], [["lay *3D low", null]], [["discard 4H", null]], [["draw stock", null]], [["meld *8S 9S TS", null]], [["meld 4C *4H 4S", null]], [["lay 2D low", null]], [["discard KD", null]], [["draw stock", null]], [["discard 6D", null]], [["draw top", null]], [["discard 7H", null]], [["draw stock", null]], [["discard TD", null]], [["draw stock", null]], [["meld AH 2H 3H", null]], [["discard 7S", null]], [["draw stock", null]], [["discard 8S", null]], [["draw pile", null]], [["meld 6H 7H 8H", null]], [["meld 7S 8S 9S", null]], [["discard 3S", null]], [["draw stock", null]], [["discard 3C", null]], [["draw stock", null]], [["discard KD", null]], [["draw stock", null]], [["discard TD", null]], [["draw stock", null]], [["discard AD", null]], [["draw pile", null]], [["meld TC TD TH", null]], [["lay 9H high", null]], [["discard 9C", null]], [["draw stock", null]], [["meld JC *JH JS", null]], [["discard 7C", null]], [["draw stock", null]], [["discard QC", null]], [["draw stock", null]], [["discard 8C", null]], [["draw stock", null]], [["lay 5H low", null]], [["discard 2C", null]], [["draw stock", null]], [["discard 5S", null]], [["draw stock", null]], [["discard 3C", null]], [["draw pile", null]], [["meld 7C 8C 9C", null]], [["discard 5S", null]], [["draw stock", null]], [["meld *2D 3D 4D", null]], [["discard 7D", null]], [["draw top", null]], [["meld 6D 7D 8D", null]], [["lay 6C low", null]], [["lay AD low", null]], [["discard KD", null]], [["draw stock", null]], [["swap 2D", null]], [["meld *AC 2C 3C", null]], [["lay JD set", null]], [["discard QC", null]]]',165,110,1,1);
INSERT INTO "matches" VALUES(2,0,'2026-12-25T07:01:18.468Z','let',1,'{"preset": "pagat", "players": 2, "decks": 1, "jokers": 2, "hand_size": 13, "pile_draw": "deep", "pile_penalty": 0, "quiet_first_turn": false, "layoff_needs_meld": false, "joker_swap": false, "closing_discard": false, "sets": true, "wrap": true, "face_values": true, "low_ace_points": 1, "joker_points": 15, "going_out_bonus": 0, "reshuffles": 0, "target": 500, "stall_turns": 40, "max_rounds": 100}','34','[[["draw stock", null]], [["meld AC AD AH", null], ["lay AS set", 0]]]',0,0,0,0);
COMMIT;
PRAGMA user_version = 1;
