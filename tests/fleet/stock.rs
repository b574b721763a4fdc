//! Drives `stock.py` and `stock.js`, each of which holds one channel.
//!
//! A line of input orders some unary calls. A line of output counts how they ended.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{ChildStdout, Stdio};

use prost::Message;
use serde_json::{Value, json};

use crate::common::proto::test_output::Test;
use crate::common::proto::*;
use crate::common::{Daemon, PATIENCE};
use crate::tools::{Running, program, shipped};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Library {
    Grpcio,
    GrpcJs,
}

pub(crate) const LIBRARIES: [Library; 2] = [Library::Grpcio, Library::GrpcJs];

/// A method and its request, in hexadecimal.
pub(crate) type Call = (&'static str, String);

/// How many calls ended each way: with a status, or with a summary of their response.
pub(crate) type Tally = BTreeMap<String, usize>;

fn call(method: &'static str, request: impl Message) -> Call {
    let mut hex = String::new();
    request.encode_to_vec().iter().for_each(|byte| write!(hex, "{byte:02x}").unwrap());
    (method, hex)
}

pub(crate) fn batch(requests: impl Into<Vec<SolveRequest>>) -> Call {
    call("BatchSolve", BatchSolveRequest { requests: requests.into() })
}

pub(crate) fn submission(input: &str, output: &str) -> Call {
    let test = Some(Test::Input(input.into()));
    let tests = vec![TestOutput { test, output: output.into(), ..Default::default() }];
    call("GradeSubmission", GradeSubmissionRequest { tests, ..Default::default() })
}

pub(crate) fn info() -> Call {
    call("GetInfo", GetInfoRequest {})
}

pub(crate) fn all(count: usize, ending: &str) -> Tally {
    Tally::from([(ending.to_owned(), count)])
}

/// The target that lists these daemons.
pub(crate) fn listing(daemons: &[Daemon]) -> String {
    let addresses: Vec<_> = daemons.iter().map(|daemon| daemon.address.as_str()).collect();
    format!("ipv4:{}", addresses.join(","))
}

pub(crate) struct Stock {
    process: Running,
    tallies: BufReader<ChildStdout>,
}

impl Stock {
    /// With the shipped service config, and what a list of addresses needs.
    pub(crate) fn configured(library: Library, target: &str) -> Self {
        let mut options = json!({ "grpc.service_config": shipped("config/service-config.json") });
        if library == Library::Grpcio && target.contains(',') {
            options["grpc.default_authority"] = json!("tempter");
        }
        Self::start(library, target, options, &[])
    }

    /// With no retry policy to hide a failure.
    pub(crate) fn plain(library: Library, target: &str) -> Self {
        Self::start(library, target, json!({}), &[])
    }

    /// `tls` is empty, or the CA's certificate and then the client's key and certificate.
    pub(crate) fn start(library: Library, target: &str, options: Value, tls: &[PathBuf]) -> Self {
        let (interpreter, script) = match library {
            Library::Grpcio => ("python3", "tests/fleet/stock.py"),
            Library::GrpcJs => ("node", "tests/fleet/stock.js"),
        };
        let mut command = program(interpreter);
        command.args([script, target, &options.to_string()]).args(tls);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { tallies: BufReader::new(process.stdout.take().unwrap()), process: Running(process) }
    }

    /// Starts to make these calls by turns: `count` in all, or else until `stop`.
    pub(crate) fn begin(&mut self, calls: &[Call], count: Option<usize>, at_once: usize) {
        let seconds = PATIENCE.as_secs();
        self.say(json!({ "calls": calls, "count": count, "at_once": at_once, "seconds": seconds }));
    }

    pub(crate) fn stop(&mut self) -> Tally {
        self.say(Value::Null);
        self.finish()
    }

    pub(crate) fn finish(&mut self) -> Tally {
        let mut line = String::new();
        self.tallies.read_line(&mut line).unwrap();
        serde_json::from_str(&line).expect("the client failed")
    }

    pub(crate) fn make(&mut self, count: usize, call: Call, at_once: usize) -> Tally {
        self.begin(&[call], Some(count), at_once);
        self.finish()
    }

    fn say(&mut self, line: Value) {
        self.process.0.stdin.as_ref().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }
}
