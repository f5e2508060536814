//! The browser's entry. A cell as JSON is written to the buffer, and its panes are read from there.

#![allow(unsafe_code)]

use std::cell::RefCell;

use phasebook_engine::Compiler;

use crate::Pane;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes the buffer `length` bytes long, keeping what it holds, and returns its address.
#[unsafe(no_mangle)]
extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Returns the length of the answer.
#[unsafe(no_mangle)]
extern "C" fn evaluate() -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        let panes = match serde_json::from_slice(buffer) {
            Ok(cell) => crate::evaluate(&cell, &Compiler::new(None)),
            Err(error) => vec![Pane::error(error)],
        };
        *buffer = serde_json::to_vec(&panes).expect("panes are plain data");
        buffer.len()
    })
}
