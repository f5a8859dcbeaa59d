-- The part of its target's standing that an entry changed: level, ban, mute, name or nothing.
ALTER TABLE audit ADD COLUMN changed TEXT NOT NULL DEFAULT '';
CREATE INDEX audit_by_target ON audit (target, changed, happened);
CREATE INDEX audit_by_outcome ON audit (allowed, happened);
