-- `folded` is the name as it is compared. A key that has never connected has no name.
CREATE TABLE players (
    player TEXT PRIMARY KEY,
    name TEXT NOT NULL DEFAULT '',
    folded TEXT UNIQUE,
    level BIGINT NOT NULL DEFAULT 0,
    banned_until BIGINT NOT NULL DEFAULT 0,
    ban_reason TEXT NOT NULL DEFAULT '',
    muted_until BIGINT NOT NULL DEFAULT 0,
    last_seen BIGINT NOT NULL DEFAULT 0
);

-- One row, which counts changes to players' standing, so that other servers notice them cheaply.
CREATE TABLE standings (revision BIGINT NOT NULL);
INSERT INTO standings VALUES (0);

-- `owner` is empty while nobody holds the lease. `revision` orders the saves under one stamp.
CREATE TABLE profiles (
    player TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    stamp BIGINT NOT NULL,
    expires BIGINT NOT NULL,
    revision BIGINT NOT NULL,
    document TEXT NOT NULL
);
CREATE INDEX profiles_by_owner ON profiles (owner);

CREATE TABLE grants (
    receipt TEXT PRIMARY KEY,
    player TEXT NOT NULL,
    item TEXT NOT NULL,
    quantity BIGINT NOT NULL CHECK (quantity > 0),
    granted BIGINT NOT NULL
);
CREATE INDEX grants_by_player ON grants (player);

CREATE TABLE audit (
    id TEXT PRIMARY KEY,
    happened BIGINT NOT NULL,
    server TEXT NOT NULL,
    actor TEXT NOT NULL,
    actor_name TEXT NOT NULL,
    action TEXT NOT NULL,
    target TEXT NOT NULL,
    target_name TEXT NOT NULL,
    detail TEXT NOT NULL,
    allowed BIGINT NOT NULL
);
CREATE INDEX audit_by_time ON audit (happened, id);

CREATE TABLE results (
    id TEXT PRIMARY KEY,
    ended BIGINT NOT NULL,
    server TEXT NOT NULL,
    room TEXT NOT NULL,
    playbook TEXT NOT NULL,
    home_goals BIGINT NOT NULL,
    away_goals BIGINT NOT NULL,
    ticks BIGINT NOT NULL,
    abandoned BIGINT NOT NULL
);
CREATE INDEX results_by_time ON results (ended, id);

-- `team` is 0 for home and 1 for away.
CREATE TABLE appearances (
    result TEXT NOT NULL REFERENCES results (id),
    player TEXT NOT NULL,
    name TEXT NOT NULL,
    team BIGINT NOT NULL CHECK (team IN (0, 1)),
    goals BIGINT NOT NULL,
    PRIMARY KEY (result, player)
);
CREATE INDEX appearances_by_player ON appearances (player);
