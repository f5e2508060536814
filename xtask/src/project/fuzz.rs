//! Coverage-guided fuzzing of the readers in `fuzz/`.

use super::tools;
use crate::workspace::{cargo, root, run};

/// Fuzz one reader with cargo-fuzz, until it fails or the time is up
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ./x fuzz yacc --minutes 1")]
pub struct Fuzz {
    /// One of those in fuzz/src/lib.rs
    reader: String,
    #[arg(long, value_name = "N", default_value_t = 10)]
    minutes: u32,
}

impl Fuzz {
    pub fn run(self) -> anyhow::Result<()> {
        tools::install(&[("c++", "g++")])?;
        if !tools::exists("cargo-fuzz") {
            run(&mut cargo("install --locked cargo-fuzz"))?;
        }
        let corpus = root().join("fuzz/corpus").join(&self.reader);
        std::fs::create_dir_all(&corpus)?;
        // The sanitisers need a nightly compiler. Debug assertions and overflow checks are on.
        let mut fuzz = cargo("fuzz run --fuzz-dir=fuzz --sanitizer=none --codegen-units=16");
        run(fuzz
            .args(["--features=libfuzzer-sys", "reader"])
            .arg(corpus)
            .args(["--", "-timeout=10", "-rss_limit_mb=1024"])
            .arg(format!("-max_total_time={}", 60 * self.minutes))
            .env("READER", self.reader))
    }
}
