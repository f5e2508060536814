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
    /// The processor time at the start of this lap, and when it was last read. Both are `None`
    /// where the system does not tell; then every tick is charged.
    processor_at_start: Option<Duration>,
    processor_now: Option<Duration>,
    slept: Duration,
    last_tick: Instant,
}

impl Stopwatch {
    pub fn start(pid: Pid) -> Stopwatch {
        let now = processor_time(pid);
        Stopwatch {
            pid,
            processor_at_start: now,
            processor_now: now,
            slept: Duration::ZERO,
            last_tick: Instant::now(),
        }
    }

    /// Sleep counts again from here: until now, the process was waiting for us.
    pub fn resume(&mut self) {
        self.last_tick = Instant::now();
    }

    /// The time of this lap so far, for a process that still owes an answer.
    pub fn read(&mut self) -> Duration {
        // One tick however long it took: this process may have been suspended too.
        if self.last_tick.elapsed() >= TICK {
            self.last_tick = Instant::now();
            if self.processor_at_start.is_none() || !is_runnable(self.pid) {
                self.slept += TICK;
            }
        }
        self.worked() + self.slept
    }

    /// The time of this lap, which then ends.
    pub fn lap(&mut self) -> Duration {
        let time = self.worked() + std::mem::take(&mut self.slept);
        self.processor_at_start = self.processor_now;
        time
    }

    fn worked(&mut self) -> Duration {
        self.processor_now = processor_time(self.pid).or(self.processor_now);
        let times = self.processor_at_start.zip(self.processor_now);
        times.map_or(Duration::ZERO, |(start, now)| now.saturating_sub(start))
    }
}
