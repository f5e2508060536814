//! Fuzzes the reader that `READER` names, starting from its seeds in `corpus/READER`. `./x fuzz`
//! runs it.

#![no_main]

use std::sync::LazyLock;

use phasebook_fuzz::{READERS, Reader};

static READER: LazyLock<&Reader> = LazyLock::new(|| {
    let name = std::env::var("READER").expect("READER names the reader to fuzz");
    let found = READERS.iter().find(|reader| reader.name == name);
    found.unwrap_or_else(|| {
        panic!("the readers are {:?}", Vec::from_iter(READERS.iter().map(|reader| reader.name)))
    })
});

fn write_seeds() {
    for (number, seed) in (READER.seeds)().iter().enumerate() {
        let path = format!("{}/corpus/{}/seed-{number}", env!("CARGO_MANIFEST_DIR"), READER.name);
        std::fs::write(path, seed).expect("the corpus folder exists");
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |bytes: &[u8]| READER.feed(&String::from_utf8_lossy(bytes)));
