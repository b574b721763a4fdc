//! Drives `flood.py`, a grpcio client that sends without end and reads nothing.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use super::Daemon;

/// Runs a script of this repository.
pub fn python(script: &str) -> Command {
    let mut command = Command::new("python3");
    command.current_dir(env!("CARGO_MANIFEST_DIR")).arg(script);
    command
}

pub struct Flood {
    process: Child,
    pub sent: u64,
}

impl Flood {
    /// Returns once flow control has stopped it.
    pub fn until_stopped(daemon: &Daemon) -> Self {
        let mut command = python("tests/common/flood.py");
        command.arg(&daemon.address).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut flood = Self { process: command.spawn().unwrap(), sent: 0 };
        let mut line = String::new();
        BufReader::new(flood.process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        flood.sent = line.trim().parse().expect("the flood failed");
        flood
    }

    /// Lets it read, and check that it gets every answer.
    pub fn read_all(mut self) {
        // This closes its standard input, which is its cue.
        assert!(self.process.wait().unwrap().success());
    }
}

impl Drop for Flood {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
