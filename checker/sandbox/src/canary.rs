//! Trying the confinement before trusting it.

use std::io;
use std::path::Path;
use std::time::Duration;

use crate::{Allowance, Confinement, Ending, Job, Process, Role};

impl Confinement {
    /// Has a shell try to read a planted file and each of `secrets`, and to start a process.
    /// It is an error if it can, or if it cannot do what a confined process should.
    pub fn probe(self, secrets: &[&Path]) -> io::Result<()> {
        let (own, other) = (tempfile::tempdir()?, tempfile::NamedTempFile::new()?);
        let shell_can = |role, script: &str, path: &Path| {
            let job = Job {
                role,
                program: "/bin/sh".into(),
                args: vec!["-c".into(), script.into(), std::path::absolute(path)?.into()],
                env: Vec::new(),
                folder: own.path().to_owned(),
                reads: Vec::new(),
                memory_bytes: 64 << 20,
            };
            let allowance = Allowance::for_printing(Duration::from_secs(10), 1 << 10);
            let ending = Process::start(&job, self)?.exchange(b"", &allowance)?.ending;
            io::Result::Ok(matches!(ending, Ending::Exited(status) if status.success()))
        };
        let (read, fork) = (r#"exec < "$0""#, "(true) && true");

        if !shell_can(Role::Interpreter, read, own.path())?
            || !shell_can(Role::Compiler, fork, own.path())?
        {
            return Err(io::Error::other("a confined shell does not work"));
        }
        for secret in secrets.iter().chain([&other.path()]) {
            if shell_can(Role::Compiler, read, secret)? {
                let secret = secret.display();
                return Err(io::Error::other(format!("a confined process can read {secret}")));
            }
        }
        if shell_can(Role::Interpreter, fork, own.path())? {
            return Err(io::Error::other("a confined process can start another"));
        }
        Ok(())
    }
}
