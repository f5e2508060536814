//! Runs machine code, and turns its faults into run-time errors.
