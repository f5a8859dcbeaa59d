//! The compiler through its public interface, in one test binary so that it links once.

mod changes;
mod diagnostics;
mod expectations;
mod files;
mod formulas;
mod frozen;
mod injection;
mod limits;
mod mistakes;
mod parameters;
mod robustness;
mod schemas;
mod sheets;
mod support;
