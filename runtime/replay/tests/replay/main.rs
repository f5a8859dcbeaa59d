//! Records scripted matches, and checks the files, the clips and the playback against them.

mod clips;
mod file;
mod input_log;
mod playback;
mod recorded_match;
