//! Time as a process is charged for it, which does not depend on how busy the machine is.
//!
//! A process pays for the processor time that it uses and for the time that it sleeps. It does
//! not pay for waiting until a processor or the disk is free.

use std::time::{Duration, Instant};

use rustix::process::Pid;

use crate::platform::{is_runnable, processor_time};

/// How often a process is looked at, to see whether it sleeps.
pub const TICK: Duration = Duration::from_millis(50);

pub struct Stopwatch {
    pid: Pid,
    /// `None` where the system does not tell; then every tick is charged.
    processor_at_start: Option<Duration>,
    worked: Duration,
    slept: Duration,
    last_tick: Instant,
}

impl Stopwatch {
    pub fn start(pid: Pid) -> Stopwatch {
        Stopwatch {
            pid,
            processor_at_start: processor_time(pid),
            worked: Duration::ZERO,
            slept: Duration::ZERO,
            last_tick: Instant::now(),
        }
    }

    pub fn read(&mut self) -> Duration {
        if let Some((start, now)) = self.processor_at_start.zip(processor_time(self.pid)) {
            self.worked = now.saturating_sub(start);
        }
        // One tick however long it took: this process may have been suspended too.
        if self.last_tick.elapsed() >= TICK {
            self.last_tick = Instant::now();
            if self.processor_at_start.is_none() || !is_runnable(self.pid) {
                self.slept += TICK;
            }
        }
        self.worked + self.slept
    }
}
