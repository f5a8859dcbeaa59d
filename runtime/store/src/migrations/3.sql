-- At most one row, which a server's data folder knows its database by. `generation` rises as a
-- server starts and stops. `copied` is 1 in a copy or a backup, until a server starts on it.
CREATE TABLE league (
    slot BIGINT PRIMARY KEY CHECK (slot = 1),
    id TEXT NOT NULL,
    generation BIGINT NOT NULL,
    copied BIGINT NOT NULL
);
