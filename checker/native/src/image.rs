//! Puts x86-64 code in executable memory.

use std::{fmt, io};

use crate::memory::Mapping;

/// Whether this CPU runs our x86-64 code, which needs SSE 4.1 to round floats.
pub fn x86_is_available() -> bool {
    cfg_select! {
        target_arch = "x86_64" => is_x86_feature_detected!("sse4.1"),
        _ => false,
    }
}

/// Code in memory that can be run but no longer written.
pub struct Image(Mapping);

#[derive(Debug)]
pub enum LoadError {
    Unavailable,
    System(io::Error),
}

impl Image {
    /// `bytes` may run at any address that starts a page.
    pub fn load(bytes: &[u8]) -> Result<Image, LoadError> {
        if !x86_is_available() {
            return Err(LoadError::Unavailable);
        }
        let load = || {
            let mapping = Mapping::new(bytes.len())?;
            mapping.protect_from(0, libc::PROT_READ | libc::PROT_WRITE)?;
            // SAFETY: the mapping is new, writable and long enough.
            unsafe { bytes.as_ptr().copy_to_nonoverlapping(mapping.start as *mut u8, bytes.len()) };
            mapping.protect_from(0, libc::PROT_READ | libc::PROT_EXEC)?;
            Ok(Image(mapping))
        };
        load().map_err(LoadError::System)
    }

    /// Where the byte at `offset` now is: an address for [`call`](crate::call), while this lives.
    pub fn address(&self, offset: usize) -> usize {
        self.0.start + offset
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            LoadError::Unavailable => f.write_str(
                "the x86 engine is unavailable: it needs an x86-64 CPU with SSE 4.1; try `--engine vm`",
            ),
            LoadError::System(why) => write!(f, "the system gave no executable memory: {why}"),
        }
    }
}

impl std::error::Error for LoadError {}
