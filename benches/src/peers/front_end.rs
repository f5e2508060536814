//! From text to the attributed tree, against `clang -fsyntax-only` on equivalent C.

use anyhow::ensure;
use phasebook_draw::table::Table;

use super::{Lap, Race, command};
use crate::phases::time;
use crate::{compiler, programs};

pub fn run(set: &str, rounds: usize) -> anyhow::Result<String> {
    let mut table = Table::new(["lines", "ours", "lines a second", "clang", "clang over ours"])
        .align_right(0..5);
    for size in [10_000, 100_000, 1_000_000] {
        let (source, compiler) = (programs::realistic(set, size, "ks"), compiler());
        let c = tempfile::Builder::new().suffix(".c").tempfile()?;
        // Declared by hand, so that clang spends no time on headers.
        std::fs::write(
            &c,
            format!(
                "int printf(const char *, ...);\ndouble sqrt(double), fabs(double);\n{}",
                programs::realistic(set, size, "c")
            ),
        )?;
        let analyse = || {
            let mut is_valid = false;
            let seconds =
                time(|| compiler.analyse(&source).inspect(|_| is_valid = true)).as_secs_f64();
            ensure!(is_valid, "the program was rejected");
            Ok(Lap { seconds, peak_bytes: 0, answer: String::new() })
        };
        let timings = Race::default()
            .enter("ours", analyse)
            .process("clang", command("clang-19 -fsyntax-only -w", [c.path()]))
            .run(rounds)?;
        let (ours, clang, lines) = (&timings[0], &timings[1], source.lines().count());
        table.row([
            lines.to_string(),
            format!("{:.1} ms", ours.median() * 1e3),
            format!("{:.1} million", lines as f64 / ours.median() / 1e6),
            format!("{:.0} ms", clang.median() * 1e3),
            clang.ratio_text(ours),
        ]);
    }
    Ok(format!("### Front end, on the {set} set\n\n{}", table.markdown()))
}
