//! Tasks on the exercises as a whole.

#[derive(clap::Subcommand)]
pub enum Task {}

impl Task {
    pub fn run(self) -> anyhow::Result<()> {
        match self {}
    }
}
