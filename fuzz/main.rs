//! Runs the target that `TARGET` names under libFuzzer, from the seeds that it writes to `CORPUS`.

#![no_main]

use std::path::Path;
use std::sync::LazyLock;

use millstat::fuzz::{FuzzTarget, TARGETS};

static TARGET: LazyLock<FuzzTarget> = LazyLock::new(|| {
    let name = std::env::var("TARGET").expect("TARGET names a target");
    TARGETS.into_iter().find(|target| target.name == name).expect("there is such a target")
});

libfuzzer_sys::fuzz_target!(
    init: {
        let corpus = std::env::var("CORPUS").expect("CORPUS names a folder");
        for (number, seed) in TARGET.seeds.iter().enumerate() {
            std::fs::write(Path::new(&corpus).join(format!("seed-{number}")), seed).expect("it can be written");
        }
    },
    |bytes: &[u8]| (TARGET.check)(bytes)
);
