//! The compiler through its public interface, in one test binary so that it links once.

mod analysis;
mod changes;
mod diagnostics;
mod editing;
mod expectations;
mod files;
mod fixes;
mod formulas;
mod frozen;
mod idle_cooldowns;
mod injection;
mod limits;
mod mistakes;
mod output_schemas;
mod parameters;
mod robustness;
mod schemas;
mod shared_cooldown;
mod sheets;
mod support;
