//! Reads a CSV file or a workbook into a grid of cells, and finds its header.

pub(crate) mod delimited;
pub(crate) mod grid;
pub(crate) mod header;
pub(crate) mod workbook;
