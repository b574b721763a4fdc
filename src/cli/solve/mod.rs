//! `tempter solve`: one thread reads cases into a pool or a client, and this one prints answers.

mod explain;
mod print;
mod progress;
mod read;

use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::thread;
use std::time::Duration;

use clap::builder::{RangedU64ValueParser, TypedValueParser};

use super::exit::Stop;
use super::input::Input;
use super::options::Rules;
use super::remote::Remote;
use crate::client::{Client, RemoteAnswer, SolveOptions, Unanswered};
use crate::config;
use crate::pool::{Fault, Pool, Settings, Solved};
use crate::solver::Verdict;
use print::Style;
use progress::Progress;
use read::Reading;

/// Answer each case of a file with YES, NO, or UNKNOWN if it is past the limits
#[derive(clap::Args)]
#[command(after_help = "\
Exits 0 when all cases are decided, 1 if I/O or the server fails, 2 on bad input or usage, and 3
when a case is undecided.

Examples:
  echo '3 4 5  S.X. ..X. ...D' | tempter solve --explain
  tempter solve cases.in --server http://127.0.0.1:50051 --json")]
#[command(mut_arg("memory_limit", |flag| flag.conflicts_with("server")))]
pub(super) struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Print a JSON object a line, with the walk or the reason, and the cost
    #[arg(long)]
    json: bool,
    /// Draw each maze with its walk, or say why there is none
    #[arg(long, conflicts_with = "json")]
    explain: bool,
    /// Worker threads, or with --server, streams [default: a thread a core, or a stream a daemon and
    /// at least 4]
    #[arg(long, short, value_name = "N", value_parser = jobs())]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    remote: Remote,
}

fn jobs() -> impl TypedValueParser<Value = NonZeroUsize> {
    RangedU64ValueParser::<usize>::from(1..=config::MOST_WORKERS as u64)
        .try_map(NonZeroUsize::try_from)
}

pub(super) fn run(arguments: &Arguments) -> Result<(), Stop> {
    match arguments.remote.client(arguments.jobs)? {
        None => solve_here(arguments),
        Some(client) => solve_at(&client, arguments),
    }
}

fn solve_here(arguments: &Arguments) -> Result<(), Stop> {
    let Arguments { input, rules, jobs, .. } = arguments;
    let cores = || thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    let pool = Pool::start(Settings::local(jobs.unwrap_or_else(cores), rules.memory_limit));
    let pool = pool.map_err(cannot_start)?;
    let (mut feed, mut answers) = pool.ordered(rules.local_time_limit());
    let reading = Reading::start(input, rules, move |run| {
        feed.submit(&mut run.into_iter().map(|(_, case)| case).collect())
    })?;
    print_answers(arguments.style(), &reading, |into, patience| Ok(answers.take(into, patience)))
}

fn solve_at(client: &Client, arguments: &Arguments) -> Result<(), Stop> {
    let Arguments { input, rules, remote, .. } = arguments;
    let options = SolveOptions::default().with_time_limit(rules.time_limit);
    let (requests, mut replies) =
        client.solve(options.with_walks(arguments.style() != Style::Plain));
    let reading = Reading::start(input, rules, move |run| requests.send(run))?;
    let (mut received, mut answered, mut refusal) = (Vec::new(), 0, None);
    print_answers(arguments.style(), &reading, |into, patience| {
        // The answers before a refused case are printed first.
        refusal.take().map_or(Ok(()), Err)?;
        let more = replies.receive(&mut received, patience).map_err(|it| remote.failed(it))?;
        for RemoteAnswer { tag: line, case, verdict, usage, .. } in received.drain(..) {
            if let Err(cause @ Unanswered::Invalid(_)) = &verdict {
                refusal = Some(Stop::Refused(format!("{}: line {line}: {cause}", input.name())));
                break;
            }
            into.push(Solved { tag: answered, case, verdict: verdict.map_err(|_| Fault), usage });
            answered += 1;
        }
        Ok(more)
    })
}

fn cannot_start(error: io::Error) -> Stop {
    Stop::Failed(format!("cannot start a thread: {error}"))
}

impl Arguments {
    fn style(&self) -> Style {
        match (self.json, self.explain) {
            (true, _) => Style::Json,
            (_, true) => Style::Explained,
            _ => Style::Plain,
        }
    }
}

/// `take` appends the next answers, waiting a while for some, and is false after the last.
fn print_answers(
    style: Style,
    reading: &Reading,
    mut take: impl FnMut(&mut Vec<Solved>, Duration) -> Result<bool, Stop>,
) -> Result<(), Stop> {
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    let mut progress = Progress::new();
    let mut answers = Vec::new();
    let (mut answered, mut undecided) = (0, 0);
    while take(&mut answers, progress::INTERVAL)? {
        if !answers.is_empty() {
            progress.make_way();
        }
        for solved in answers.drain(..) {
            style.print(&solved, &mut out).map_err(Stop::writing)?;
            answered += 1;
            undecided += u64::from(!matches!(solved.verdict, Ok(Verdict::Yes(_) | Verdict::No(_))));
        }
        out.flush().map_err(Stop::writing)?;
        progress.show(answered, reading.cases());
    }
    drop(progress);
    reading.finish()?;
    if undecided > 0 {
        return Err(Stop::Undecided(format!(
            "undecided: {undecided} of {answered} cases; --explain or --json says which limit each met"
        )));
    }
    Ok(())
}
