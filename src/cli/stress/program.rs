//! Runs the user's program once, bounding its time and its output.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Arc, mpsc};
use std::thread::{self, Builder};
use std::time::Duration;

use rustix::io::retry_on_intr;
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use super::descendants::Descendants;
use crate::cli::exit::Stop;

/// Thousands of times what the answers to a test take.
const MOST_OUTPUT_BYTES: u64 = 1 << 20;
/// The rest of standard error is read and dropped, so that debugging output does no harm.
const ERROR_BYTES_KEPT: u64 = 4096;

pub(super) struct Program {
    words: Vec<OsString>,
    pub(super) timeout: Duration,
    descendants: Arc<Descendants>,
}

pub(super) struct Execution {
    pub(super) ending: Ending,
    pub(super) stdout: Vec<u8>,
    pub(super) stderr: Vec<u8>,
}

#[derive(Clone, Copy)]
pub(super) enum Ending {
    Exited(ExitStatus),
    TimedOut,
    PrintedTooMuch,
}

impl Program {
    /// `words` is the program and its arguments, which no shell reads.
    pub(super) fn new(words: &[OsString], timeout: Duration) -> io::Result<Self> {
        Ok(Self { words: words.to_vec(), timeout, descendants: Descendants::watch()? })
    }

    pub(super) fn run(&self, input: Vec<u8>) -> Result<Execution, Stop> {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = self.descendants.spawn(&mut command).map_err(|error| {
            Stop::Refused(format!("cannot run {}: {error}", self.words[0].display()))
        })?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(mut stdin), Some(stdout), Some(mut stderr)) = pipes else { unreachable!() };
        let pid = Pid::from_child(&child);
        let (has_exited, has_ended) = mpsc::channel();
        let has_flooded = has_exited.clone();

        thread::scope(|scope| {
            let watch = || -> io::Result<_> {
                // A program need not read all its input.
                Builder::new().spawn_scoped(scope, move || stdin.write_all(&input))?;
                let output = Builder::new().spawn_scoped(scope, move || {
                    let output = read_up_to(MOST_OUTPUT_BYTES, stdout);
                    if output.len() as u64 == MOST_OUTPUT_BYTES {
                        let _ = has_flooded.send(());
                    }
                    output
                })?;
                let errors = Builder::new().spawn_scoped(scope, move || {
                    let errors = read_up_to(ERROR_BYTES_KEPT, &mut stderr);
                    let _ = io::copy(&mut stderr, &mut io::sink());
                    errors
                })?;
                Builder::new().spawn_scoped(scope, move || {
                    // The child stays a zombie, so that its id is not reused before it is killed.
                    let until_exit = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
                    let _ = retry_on_intr(|| waitid(WaitId::Pid(pid), until_exit));
                    has_exited.send(())
                })?;
                Ok((has_ended.recv_timeout(self.timeout).is_ok(), output, errors))
            };
            let watched = watch();
            // This closes the far end of each pipe, and so ends the threads.
            let status = self.descendants.end_all(child);
            let (is_in_time, output, errors) = watched.map_err(Stop::starting)?;
            let [stdout, stderr] = [output, errors].map(|it| it.join().unwrap_or_default());
            let ending = match status.map_err(|error| Stop::Failed(error.to_string()))? {
                _ if stdout.len() as u64 == MOST_OUTPUT_BYTES => Ending::PrintedTooMuch,
                status if is_in_time => Ending::Exited(status),
                _ => Ending::TimedOut,
            };
            Ok(Execution { ending, stdout, stderr })
        })
    }
}

fn read_up_to(most: u64, pipe: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    // What came before a failure is all that there is to judge.
    let _ = pipe.take(most).read_to_end(&mut bytes);
    bytes
}
