//! `tempter solve`: one thread reads cases into a pool or a client, and this one prints answers.

mod explain;
mod print;
mod progress;
mod read;

use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::thread;
use std::time::Duration;

use clap::ValueEnum;
use clap::builder::{RangedU64ValueParser, TypedValueParser};

use super::exit::Stop;
use super::input::Input;
use super::options::{AccessFiles, Rules};
use crate::client::{self, ClientError};
use crate::config;
use crate::pool::{Pool, Priority, Settings, Solved};
use crate::solver::Verdict;
use print::Style;
use progress::Progress;
use read::Reading;

const DEFAULT_STREAMS: NonZeroUsize = NonZeroUsize::new(4).unwrap();

/// Answer each case of a file with YES, NO, or UNKNOWN if it is past the limits
#[derive(clap::Args)]
#[command(after_help = "\
Exits 0 when all cases are decided, 1 if I/O or the server fails, 2 on bad input or usage, and 3
when a case is undecided.

Examples:
  echo '3 4 5  S.X. ..X. ...D' | tempter solve --explain
  tempter solve cases.in --server http://127.0.0.1:50051 --json")]
pub(super) struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Print a JSON object a line, with the walk or the reason, and the cost
    #[arg(long)]
    json: bool,
    /// Draw each maze with its walk, or say why there is none
    #[arg(long, conflicts_with = "json")]
    explain: bool,
    /// Worker threads, or with --server, streams [default: a thread a core, or 4 streams]
    #[arg(long, short, value_name = "N", value_parser = jobs())]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    rules: Rules,
    /// Send the cases to this daemon, or to a balancer in front of several
    #[arg(long, value_name = "URL", conflicts_with = "memory_limit")]
    server: Option<String>,
    /// Whether these cases give way to the same caller's others
    #[arg(long, default_value = "live", requires = "server")]
    priority: Urgency,
    /// How long to go on resending while no answer comes
    #[arg(long, value_name = "TIME", default_value = "10s", requires = "server")]
    #[arg(value_parser = config::duration_or_zero)]
    retry_for: Duration,
    #[command(flatten)]
    access: AccessFiles,
}

#[derive(Clone, Copy, ValueEnum)]
enum Urgency {
    Live,
    Batch,
}

fn jobs() -> impl TypedValueParser<Value = NonZeroUsize> {
    RangedU64ValueParser::<usize>::from(1..=config::MOST_WORKERS as u64)
        .try_map(NonZeroUsize::try_from)
}

pub(super) fn run(arguments: &Arguments) -> Result<(), Stop> {
    match &arguments.server {
        None => solve_here(arguments),
        Some(url) => solve_at(url, arguments),
    }
}

fn solve_here(arguments: &Arguments) -> Result<(), Stop> {
    let Arguments { input, rules, jobs, .. } = arguments;
    let cores = || thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    let pool = Pool::start(Settings::local(jobs.unwrap_or_else(cores), rules.memory_limit));
    let pool = pool.map_err(cannot_start)?;
    let (mut feed, mut answers) = pool.ordered(rules.local_time_limit());
    let reading = Reading::start(input, rules, move |run| {
        feed.submit(&mut run.into_iter().map(|entry| entry.case).collect())
    })?;
    print_answers(arguments.style(), &reading, |into, patience| Ok(answers.take(into, patience)))
}

fn solve_at(url: &str, arguments: &Arguments) -> Result<(), Stop> {
    let Arguments { input, rules, .. } = arguments;
    let options = client::Options {
        streams: arguments.jobs.unwrap_or(DEFAULT_STREAMS),
        priority: match arguments.priority {
            Urgency::Live => Priority::Live,
            Urgency::Batch => Priority::Batch,
        },
        time_limit: rules.time_limit,
        want_walks: arguments.style() != Style::Plain,
        retry_for: arguments.retry_for,
    };
    let target = arguments.access.target(url)?;
    let (feed, mut answers) = client::open(target, options).map_err(cannot_start)?;
    let reading = Reading::start(input, rules, move |run| feed.submit(run))?;
    print_answers(arguments.style(), &reading, |into, patience| {
        answers.take(into, patience).map_err(|error| match error {
            ClientError::Invalid { .. } => Stop::Refused(format!("{}: {error}", input.name())),
            _ => Stop::Failed(format!("{url}: {error}")),
        })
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
