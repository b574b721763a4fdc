//! `tempter check`: grades one output, in the protocol of the judge that calls it.

mod address_space;
mod cms;
mod grading;
mod hustoj;
mod icpc;
mod report;
mod testlib;

use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::ValueEnum;

use super::exit;
use super::options::TestlibLabels;
use grading::OutputChecker;
pub(super) use testlib::respell;

/// Grade one contestant's output, as a judge's checker
#[derive(clap::Args)]
#[command(override_usage = "\
tempter check [OPTIONS] INPUT OUTPUT [ANSWER [REPORT [-appes]]]
       tempter check [OPTIONS] --protocol icpc INPUT ANSWER FEEDBACK_DIR [FLAG]... < OUTPUT
       tempter check [OPTIONS] --protocol hustoj|cms INPUT ANSWER OUTPUT
       tempter check [OPTIONS] --protocol qduoj INPUT OUTPUT")]
#[command(after_help = "\
By default it exits 0 if accepted, 1 for a wrong answer and 2 for a format error. In every protocol,
3 is a fault of the jury's or the checker's. To grade several outputs, use `tempter grade`.

Example:
  ./solution < 1.in > 1.out; tempter check --explain 1.in 1.out")]
pub(super) struct CheckArguments {
    /// The protocol's own arguments, as above
    #[arg(value_name = "ARGUMENT", required = true)]
    words: Vec<PathBuf>,
    /// Whose argument order, exit codes and output to use
    #[arg(long, value_name = "NAME", default_value = "testlib", ignore_case = true)]
    #[arg(default_value_if("icpc", "true", "icpc"))]
    protocol: Protocol,
    /// The same as --protocol icpc
    #[arg(long, conflicts_with = "protocol")]
    icpc: bool,
    /// Write REPORT as testlib's XML; testlib's own spelling, -appes, works too
    #[arg(long)]
    appes: bool,
    #[command(flatten)]
    checker: OutputChecker,
    #[command(flatten)]
    labels: TestlibLabels,
}

#[derive(Clone, Copy, ValueEnum)]
enum Protocol {
    /// Polygon, Codeforces and others; exits 0, 1 or 2
    Testlib,
    /// DOMjudge, Kattis and BAPCtools; exits 42 or 43
    #[value(aliases = ["kattis", "domjudge"])]
    Icpc,
    /// HUSTOJ; exits 0 or 1
    Hustoj,
    /// CMS; prints the score and exits 0
    Cms,
    /// QingdaoU; exits 0 or 1
    #[value(alias = "qingdaou")]
    Qduoj,
}

pub(super) fn run(arguments: &CheckArguments) -> ExitCode {
    let CheckArguments { words, checker, .. } = arguments;
    // A judge goes by how standard error begins, so even a panic must begin it with FAIL.
    panic::set_hook(Box::new(|panic| _ = exit::judge_failure(panic)));
    let speak = || match arguments.protocol {
        Protocol::Testlib => testlib::run(words, checker, arguments.appes),
        Protocol::Icpc => icpc::run(words, checker),
        Protocol::Hustoj => hustoj::run(words, checker),
        Protocol::Cms => cms::run(words, checker),
        Protocol::Qduoj => hustoj::run_as_qduoj(words, checker),
    };
    let explain = |_: &_| _ = checker.explain(&mut io::stdout().lock());
    match panic::catch_unwind(AssertUnwindSafe(|| speak().inspect(explain))) {
        Ok(Ok(code)) => code,
        Ok(Err(error)) => exit::judge_failure(format_args!("{error:#}")),
        Err(_) => exit::judge_failure("the checker has a bug"),
    }
}
