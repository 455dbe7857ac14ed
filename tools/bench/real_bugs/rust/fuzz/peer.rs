//! The target for cargo-fuzz. It adds each source on which the releases differ to the file DIVERGED, in hex.
#![no_main]
use std::fs::File;
use std::io::Write;
use std::sync::LazyLock;

#[path = "../src/adapters.rs"]
mod adapters;

static LOG: LazyLock<File> = LazyLock::new(|| File::create(std::env::var("DIVERGED").unwrap()).unwrap());

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut log = &*LOG;
    if adapters::lex(0, text) != adapters::lex(1, text) {
        let hex: String = text.bytes().map(|byte| format!("{byte:02x}")).collect();
        log.write_all((hex + "\n").as_bytes()).unwrap();
    }
});
