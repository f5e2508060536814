//! Memory that comes straight from the system, with the protection that we choose.

use std::ffi::c_int;
use std::ops::Range;
use std::{io, ptr};

use corosensei::stack::StackPointer;
use phasebook_core::runtime::STACK_BYTES;

/// Code does not probe its frames page by page, so the guard is as large as the stack itself: no
/// frame that could ever fit can step over it. It costs only address space.
const GUARD_BYTES: usize = STACK_BYTES;

const SIGNAL_STACK_BYTES: usize = 128 << 10;

/// From the lowest address up: the guard, the stack proper, and a stack for signal handlers.
pub struct Stack(Mapping);

impl Stack {
    pub fn new() -> io::Result<Stack> {
        let mapping = Mapping::new(GUARD_BYTES + STACK_BYTES + SIGNAL_STACK_BYTES)?;
        mapping.protect_from(GUARD_BYTES, libc::PROT_READ | libc::PROT_WRITE)?;
        Ok(Stack(mapping))
    }

    pub fn guard(&self) -> Range<usize> {
        self.0.start..self.0.start + GUARD_BYTES
    }

    pub fn for_signals(&self) -> libc::stack_t {
        let start = self.guard().end + STACK_BYTES;
        libc::stack_t { ss_sp: start as *mut _, ss_flags: 0, ss_size: SIGNAL_STACK_BYTES }
    }
}

// SAFETY: the range is aligned to pages, writable above its guard, and used for nothing else.
unsafe impl corosensei::stack::Stack for Stack {
    fn base(&self) -> StackPointer {
        self.limit().saturating_add(GUARD_BYTES + STACK_BYTES)
    }

    fn limit(&self) -> StackPointer {
        StackPointer::new(self.0.start).expect("nothing is mapped at address 0")
    }
}

/// Pages that allow no access until they are told to.
pub struct Mapping {
    pub start: usize,
    len: usize,
}

impl Mapping {
    pub fn new(len: usize) -> io::Result<Mapping> {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: the system chooses the address, so no memory in use is replaced.
        match unsafe { libc::mmap(ptr::null_mut(), len, libc::PROT_NONE, flags, -1, 0) } {
            libc::MAP_FAILED => Err(io::Error::last_os_error()),
            start => Ok(Mapping { start: start as usize, len }),
        }
    }

    pub fn protect_from(&self, offset: usize, access: c_int) -> io::Result<()> {
        // SAFETY: the pages are ours, and no reference points into them.
        match unsafe { libc::mprotect((self.start + offset) as *mut _, self.len - offset, access) }
        {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: the pages are ours, and whatever ran on them borrowed this mapping.
        unsafe { libc::munmap(self.start as *mut _, self.len) };
    }
}
