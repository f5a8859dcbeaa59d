-- At most one row, which a server's data folder knows its database by. `generation` rises as a
-- server starts and stops. `copied` is 1 in a copy or a backup, until a server starts on it.
CREATE TABLE league (
    slot BIGINT PRIMARY KEY CHECK (slot = 1),
    id TEXT NOT NULL,
    generation BIGINT NOT NULL,
    copied BIGINT NOT NULL
);

-- When a key first came, for as long as it is a newcomer's. It is 0 for a regular.
ALTER TABLE players ADD COLUMN new_since BIGINT NOT NULL DEFAULT 0;
CREATE INDEX players_by_newness ON players (new_since);

-- 1 if a bot finished the match in the player's place, or played most of it.
ALTER TABLE appearances ADD COLUMN left_early BIGINT NOT NULL DEFAULT 0;

-- The teams, and their goals in a shoot-out. Those are -1 if there was none.
ALTER TABLE results ADD COLUMN home_name TEXT NOT NULL DEFAULT 'Home';
ALTER TABLE results ADD COLUMN away_name TEXT NOT NULL DEFAULT 'Away';
ALTER TABLE results ADD COLUMN home_kicks BIGINT NOT NULL DEFAULT -1;
ALTER TABLE results ADD COLUMN away_kicks BIGINT NOT NULL DEFAULT -1;

-- What the player did besides scoring, as a JSON object. It is empty where that was not counted.
ALTER TABLE appearances ADD COLUMN statistics TEXT NOT NULL DEFAULT '';
