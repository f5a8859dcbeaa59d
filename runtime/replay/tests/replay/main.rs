//! Records staged matches, and holds the files, the clips and the playback to what was staged.

mod booth;
mod file;
mod log;
mod playback;
mod staged;
