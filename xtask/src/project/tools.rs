//! Installing the outside programs that tests and benchmarks compare with.

use std::process::{Command, Stdio};

use anyhow::ensure;

use crate::workspace::run;

/// A program, and the Debian package that has it.
pub type Tool = (&'static str, &'static str);

pub const FOR_TESTS: &[Tool] = &[
    ("cc", "gcc"),
    ("as", "binutils"),
    ("flex", "flex"),
    ("bison", "bison"),
    ("/usr/bin/python3", "python3"),
    ("curl", "curl"),
    ("gdb", "gdb"),
    ("chromium", "chromium"),
];

pub const FOR_PEERS: &[Tool] = &[
    ("gcc", "gcc"),
    ("clang-19", "clang-19"),
    ("lua5.4", "lua5.4"),
    ("luajit", "luajit"),
    ("python3", "python3"),
    ("flex", "flex"),
    ("bison", "bison"),
    ("/usr/bin/time", "time"),
    ("valgrind", "valgrind"),
];

/// Installs those that are missing, and says so first.
pub fn install(tools: &[Tool]) -> anyhow::Result<()> {
    let missing: Vec<_> =
        tools.iter().filter(|(program, _)| !exists(program)).map(|&(_, package)| package).collect();
    if missing.is_empty() {
        return Ok(());
    }
    ensure!(exists("apt-get"), "install these, then try again: {}", missing.join(", "));
    eprintln!("./x: installing with apt-get: {}", missing.join(", "));
    let is_root = Command::new("id").arg("-u").output()?.stdout == b"0\n";
    let apt_get = || {
        let mut command = Command::new(if is_root { "env" } else { "sudo" });
        command
            .args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-y"])
            .stdout(Stdio::null());
        command
    };
    run(apt_get().arg("update"))?;
    run(apt_get().arg("install").args(missing))
}

pub fn exists(program: &str) -> bool {
    let mut lookup = Command::new("sh");
    lookup
        .args(["-c", "command -v \"$0\"", program])
        .stdout(Stdio::null())
        .status()
        .is_ok_and(|status| status.success())
}
