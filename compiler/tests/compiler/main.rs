//! The compiler through its public interface, in one test binary so that it links once.

mod changes;
mod diagnostics;
mod dials;
mod expectations;
mod files;
mod formulas;
mod frozen;
mod injection;
mod limits;
mod mistakes;
mod robustness;
mod schemas;
mod sheets;
mod support;
