//! The stable code of each sort of problem.

use std::fmt;

/// Whether a problem stops the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// No playbook is made.
    Error,
    /// The playbook is made, but may not be what was meant.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

macro_rules! codes {
    ($($severity:ident { $(#[doc = $doc:literal] $code:ident = $name:literal,)+ })+) => {
        /// What sort of problem a diagnostic reports. Scripts may rely on the names.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code { $($(#[doc = $doc] $code,)+)+ }

        impl Code {
            /// Every code, errors first.
            pub const ALL: &'static [Self] = &[$($(Self::$code,)+)+];

            /// The code as it is printed, such as `unknown-kind`.
            pub fn name(self) -> &'static str {
                match self { $($(Self::$code => $name,)+)+ }
            }

            /// One sentence on what the code means.
            pub fn about(self) -> &'static str {
                match self { $($(Self::$code => $doc.trim_start(),)+)+ }
            }

            /// Whether it stops the build.
            pub fn severity(self) -> Severity {
                match self { $($(Self::$code => Severity::$severity,)+)+ }
            }
        }
    };
}

codes! {
    Error {
        /// There is no `balance.toml`.
        MissingFile = "missing-file",
        /// A variant's `extends` does not lead to a playbook.
        MissingParent = "missing-parent",
        /// A source file could not be read.
        UnreadableFile = "unreadable-file",
        /// Two files, and so two movesets, have the same name but for letter case.
        DuplicateFile = "duplicate-file",
        /// A file is neither UTF-8 nor UTF-16 with a byte order mark.
        Encoding = "encoding",
        /// Something is larger, longer or deeper than its limit.
        LimitExceeded = "limit-exceeded",
        /// A line is not valid TOML.
        Syntax = "syntax",
        /// A key or a table is given twice.
        DuplicateKey = "duplicate-key",
        /// A value is of the wrong sort, such as text where a list belongs.
        WrongType = "wrong-type",
        /// There is no such key in this table.
        UnknownKey = "unknown-key",
        /// A move, a category, a field, a range or a variant lacks a key that it needs.
        MissingKey = "missing-key",
        /// A move or a category sets a field that `fields.toml` does not declare.
        UnknownField = "unknown-field",
        /// A team's category or field has a name that it cannot have.
        BadName = "bad-name",
        /// There is no such kind.
        UnknownKind = "unknown-kind",
        /// The key belongs to another kind of move.
        KeyOfOtherKind = "key-of-other-kind",
        /// There is no such limb, condition, sound or other choice.
        UnknownChoice = "unknown-choice",
        /// A move states its own cooldown, duration, frequency or shared cooldown.
        TimingInMove = "timing-in-move",
        /// There is no such category.
        UnknownCategory = "unknown-category",
        /// One of the eight categories is not defined.
        MissingCategory = "missing-category",
        /// A file names a move that no moveset defines.
        UnknownMove = "unknown-move",
        /// Two moves have, or have had, the same name, letter case aside.
        DuplicateMove = "duplicate-move",
        /// Two categories list the same move.
        TwoCategories = "two-categories",
        /// The playbook has no moves that Setpiece plays.
        NoMoves = "no-moves",
        /// Text where a number belongs is not a quantity or a formula.
        BadFormula = "bad-formula",
        /// A comma in a number could mark either decimals or thousands.
        AmbiguousNumber = "ambiguous-number",
        /// There is no such unit.
        UnknownUnit = "unknown-unit",
        /// A value measures the wrong thing, or a formula adds unlike things.
        WrongUnit = "wrong-unit",
        /// A formula refers to a value that does not exist.
        UnknownReference = "unknown-reference",
        /// A formula depends on its own result, or a variant extends itself.
        Cycle = "cycle",
        /// A value is too large or too small for its key.
        OutOfRange = "out-of-range",
        /// A value is infinite or not a number, or a formula divides by zero.
        NotFinite = "not-finite",
        /// An input is not one to three different keys or mouse buttons.
        BadInput = "bad-input",
        /// One press could start either of two moves in a moveset.
        InputConflict = "input-conflict",
        /// A move's active window, or one of a skill's touches, lasts no ticks.
        EmptyWindow = "empty-window",
        /// Values that are each in range do not fit together.
        Inconsistent = "inconsistent",
        /// With `--locked`: there is no `playbook.snap`.
        MissingSnapshot = "missing-snapshot",
        /// With `--locked`: `playbook.snap` is damaged, half merged or in another format.
        BadSnapshot = "bad-snapshot",
        /// With `--locked`: the playbook has changed since `playbook.snap` was written.
        StaleSnapshot = "stale-snapshot",
        /// With `--locked`: another version of the simulation measures unchanged moves differently.
        SimulationChanged = "simulation-changed",
    }
    Warning {
        /// A move has no input, so only bots can use it.
        NoInput = "no-input",
        /// A move's input also sets off one of the game's own controls.
        TakenInput = "taken-input",
        /// No category lists a move, so it gets the timing of `light`.
        UnlistedMove = "unlisted-move",
        /// A category lists the same move twice.
        ListedTwice = "listed-twice",
        /// An armed limb is less than 90% of the way to its pose when the active window ends.
        SlowSpring = "slow-spring",
        /// From `check`: pressing a move, or several in turn, carries a player faster than sprinting.
        OutrunsSprint = "outruns-sprint",
        /// A move is called by a name that it no longer has.
        FormerName = "former-name",
        /// A moveset file defines no moves.
        EmptyMoveset = "empty-moveset",
        /// A file looks meant for the playbook, but its name or place keeps it from being read.
        StrayFile = "stray-file",
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
