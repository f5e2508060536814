//! Systems other than Linux, where there are limits but no confinement.

use std::io;
use std::time::Duration;

use rustix::process::Pid;

use crate::{Confinement, Job};

pub fn best_confinement() -> Confinement {
    Confinement::LimitsOnly
}

pub struct Cage;

impl Cage {
    pub fn build(_: &Job, confinement: Confinement) -> io::Result<Cage> {
        match confinement {
            Confinement::LimitsOnly => Ok(Cage),
            _ => Err(io::ErrorKind::Unsupported.into()),
        }
    }

    pub fn enter(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn processor_time(_: Pid) -> Option<Duration> {
    None
}

pub fn is_runnable(_: Pid) -> bool {
    false
}
