//! Patterns, scanners and grammars.

use std::path::Path;

use super::Suite;

pub fn check(_suite: &mut Suite, _data: &Path) -> anyhow::Result<()> {
    Ok(())
}
