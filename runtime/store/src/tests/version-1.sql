-- A version 1 database, in SQL that both SQLite and PostgreSQL load. Never regenerate it.
CREATE TABLE schema_versions (version BIGINT PRIMARY KEY);
INSERT INTO schema_versions VALUES (1);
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
CREATE TABLE standings (revision BIGINT NOT NULL);
INSERT INTO standings VALUES (0);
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
CREATE TABLE appearances (
    result TEXT NOT NULL REFERENCES results (id),
    player TEXT NOT NULL,
    name TEXT NOT NULL,
    team BIGINT NOT NULL CHECK (team IN (0, 1)),
    goals BIGINT NOT NULL,
    PRIMARY KEY (result, player)
);
CREATE INDEX appearances_by_player ON appearances (player);
INSERT INTO players VALUES ('a0', 'Zoë', 'zoë', 3, 0, '', 0, 1700000000000);
INSERT INTO players VALUES ('b0', '', NULL, 0, 9223372036854775807, 'diving', 0, 0);
INSERT INTO profiles VALUES ('a0', 'north', 7, 1700000120000, 2, '{"binds.Shot":"F","settings.volume":0.5}');
INSERT INTO grants VALUES ('order-1', 'a0', 'boots', 1, 1700000000000);
INSERT INTO audit VALUES ('1', 1700000000000, 'north', 'a0', 'Zoë', 'ban', 'b0', '', 'diving', 1);
INSERT INTO results VALUES ('5e1f0c9a77d2b340', 1700000600000, 'north', 'Cup', '3d3b8782', 2, 1, 36000, 0);
INSERT INTO appearances VALUES ('5e1f0c9a77d2b340', 'a0', 'Zoë', 0, 2);
