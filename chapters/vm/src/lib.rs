//! The bytecode compiler and virtual machine.
