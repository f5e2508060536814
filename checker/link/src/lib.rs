//! Makes stand-alone executables.
