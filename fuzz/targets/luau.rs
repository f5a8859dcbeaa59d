//! Luau modules. A playbook that is made of one must compile.
#![no_main]

use setpiece_compiler::sheet::start_from_luau;
use setpiece_fuzz::check;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(start) = start_from_luau(bytes, "utf-8") {
        assert!(check(&start.files.into_iter().collect()).is_some());
    }
});
