//! The compiler through its public interface, in one test binary so that it links once.

mod analysis;
mod categories;
mod changes;
mod diagnostics;
mod editing;
mod expectations;
mod fields;
mod files;
mod fixes;
mod formulas;
mod frozen;
mod idle_cooldowns;
mod injection;
mod limits;
mod luau;
mod mistakes;
mod notes;
mod output_schemas;
mod parameters;
mod renaming;
mod robustness;
mod schemas;
mod shared_cooldown;
mod sheets;
mod support;
mod variants;
