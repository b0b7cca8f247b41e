//! libFuzzer, on the target that FUZZ_TARGET names. `npm run bench -- fuzz` builds and runs it.
#![no_main]

use std::sync::LazyLock;

use truegreen_fuzz::{TARGETS, Target};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|(known, _)| *known == name).expect("FUZZ_TARGET names a target").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));
