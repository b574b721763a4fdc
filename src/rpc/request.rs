//! Reads requests from their bytes. The field numbers are those of `judge.proto`.

use std::time::Duration;

use bytes::{Buf, Bytes};
use prost::Message;

use super::fields::{Malformed, Value, next_field, next_repeat};
use super::proto;
use crate::config::Limits;
use crate::maze::{Case, CaseError, DoorRule, Maze, MazeBuilder};

/// Why a request cannot be served.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Invalid {
    #[error(transparent)]
    Malformed(#[from] Malformed),
    #[error(transparent)]
    Case(#[from] CaseError),
    #[error("the id is {length} bytes long, past the limit of {most}")]
    LongId { length: usize, most: usize },
    #[error("door is {0}, which is no known door rule")]
    UnknownDoorRule(i32),
    #[error("time_limit must be a duration of more than zero")]
    NoTime,
    #[error("a time_limit of {asked:?} is past the limit of {most:?}")]
    TooMuchTime { asked: Duration, most: Duration },
    #[error("the request has neither input nor same_input")]
    NoTest,
}

/// What a `SolveRequest` says of its response.
#[derive(Debug, Default)]
pub(crate) struct Envelope {
    pub(crate) id: String,
    pub(crate) want_path: bool,
    pub(crate) unordered: bool,
}

/// A case and its CPU time.
#[derive(Debug)]
pub(crate) struct Task {
    pub(crate) case: Case,
    pub(crate) time_limit: Duration,
}

/// A `SolveRequest`.
#[derive(Debug)]
pub(crate) struct SolveMessage {
    pub(crate) envelope: Envelope,
    pub(crate) task: Result<Task, Invalid>,
}

impl SolveMessage {
    /// Any bytes give a message, though its task may be invalid.
    pub(crate) fn read(message: &[u8], limits: &Limits) -> Self {
        let (mut envelope, mut terms) = (Envelope::default(), Terms::default());
        let task = Self::read_task(message, limits, &mut envelope, &mut terms);
        envelope.id = terms.echoed_id(limits);
        Self { envelope, task }
    }

    fn read_task<'a>(
        message: &'a [u8],
        limits: &Limits,
        envelope: &mut Envelope,
        terms: &mut Terms<'a>,
    ) -> Result<Task, Invalid> {
        let (mut rest, mut rows, mut width, mut steps) = (message, 0, None, 0);
        while let Some((number, value)) = next_field(&mut rest)? {
            match number {
                1 => terms.id = value.text()?,
                2 => {
                    width.get_or_insert(value.bytes()?.len());
                    rows += 1;
                }
                3 => steps = value.number()? as u32,
                4 => terms.door = value.number()? as i32,
                5 => terms.merge_time_limit(value)?,
                6 => envelope.want_path = value.switch()?,
                7 => envelope.unordered = value.switch()?,
                _ => {}
            }
        }
        let (door_rule, time_limit) = terms.check(limits)?;
        let maze = read_maze(message, rows, width.unwrap_or(0), limits.max_cells)?;
        Ok(Task { case: Case::new(maze, steps, door_rule.unwrap_or_default())?, time_limit })
    }
}

/// Builds the maze straight from the rows' bytes. Every cell is ASCII, so only a faulty row needs
/// decoding, to say what is wrong with it.
fn read_maze(
    mut message: &[u8],
    rows: usize,
    width: usize,
    max_cells: usize,
) -> Result<Maze, Invalid> {
    let mut maze = MazeBuilder::new(rows as u64, width as u64, max_cells)?;
    for row in 1..=rows {
        let value = next_repeat(&mut message, 2).ok_or(Malformed)?;
        let bytes = value.bytes()?;
        for (column, &byte) in bytes.iter().enumerate().take(width) {
            maze.push(match byte {
                ..0x80 => byte.into(),
                _ => value.text()?.chars().nth(column).ok_or(Malformed)?,
            })?;
        }
        if bytes.len() != width {
            let found = value.text()?.chars().count();
            return Err(CaseError::Ragged { row, found, expected: width }.into());
        }
    }
    Ok(maze.finish()?)
}

/// The requests of a `BatchSolveRequest`, each still as bytes.
#[derive(Debug)]
pub(crate) struct Batch {
    rest: Bytes,
    requests: usize,
}

impl Batch {
    pub(crate) fn read(message: Bytes) -> Result<Self, Malformed> {
        let (mut rest, mut requests) = (&message[..], 0);
        while let Some((number, value)) = next_field(&mut rest)? {
            if number == 1 {
                requests += value.bytes().map(|_| 1)?;
            }
        }
        Ok(Self { rest: message, requests })
    }

    /// How many it had at first.
    pub(crate) fn requests(&self) -> usize {
        self.requests
    }

    pub(crate) fn next(&mut self, limits: &Limits) -> Option<SolveMessage> {
        let mut rest = &self.rest[..];
        let request = SolveMessage::read(next_repeat(&mut rest, 1)?.bytes().ok()?, limits);
        self.rest.advance(self.rest.len() - rest.len());
        Some(request)
    }
}

/// A `GradeRequest`.
#[derive(Debug)]
pub(crate) struct GradeMessage {
    pub(crate) id: String,
    pub(crate) test: Result<Test, Invalid>,
    /// Whether it may have meant to replace the stream's test, even if it is invalid.
    pub(crate) replaces_test: bool,
    pub(crate) output: Bytes,
    pub(crate) output_truncated: bool,
    pub(crate) case_sensitive: bool,
}

/// What an output is to be graded against.
#[derive(Debug)]
pub(crate) enum Test {
    New { input: Bytes, door_rule: DoorRule, time_limit: Duration },
    Same { door_rule: Option<DoorRule> },
}

impl GradeMessage {
    /// Any bytes give a message, though its test may be invalid.
    pub(crate) fn read(message: &Bytes, limits: &Limits) -> Self {
        let mut terms = Terms::default();
        let mut this = Self {
            id: String::new(),
            test: Err(Invalid::NoTest),
            replaces_test: true,
            output: Bytes::new(),
            output_truncated: false,
            case_sensitive: false,
        };
        this.test = this.read_test(message, limits, &mut terms);
        this.id = terms.echoed_id(limits);
        this
    }

    fn read_test<'a>(
        &mut self,
        message: &'a Bytes,
        limits: &Limits,
        terms: &mut Terms<'a>,
    ) -> Result<Test, Invalid> {
        let (mut rest, mut input, mut same_input) = (&message[..], None, false);
        while let Some((number, value)) = next_field(&mut rest)? {
            match number {
                1 => terms.id = value.text()?,
                2 => terms.door = value.number()? as i32,
                3 => terms.merge_time_limit(value)?,
                4 => (input, same_input) = (Some(value.bytes()?), false),
                5 => (input, same_input) = (None, value.switch()?),
                6 => self.output = message.slice_ref(value.bytes()?),
                7 => self.output_truncated = value.switch()?,
                8 => self.case_sensitive = value.switch()?,
                _ => {}
            }
        }
        self.replaces_test = input.is_some();
        let (door_rule, time_limit) = terms.check(limits)?;
        if same_input {
            return Ok(Test::Same { door_rule });
        }
        let input = message.slice_ref(input.ok_or(Invalid::NoTest)?);
        Ok(Test::New { input, door_rule: door_rule.unwrap_or_default(), time_limit })
    }
}

/// The fields that both kinds of request have.
#[derive(Default)]
struct Terms<'a> {
    id: &'a str,
    door: i32,
    time_limit: Option<prost_types::Duration>,
}

impl Terms<'_> {
    fn merge_time_limit(&mut self, value: Value) -> Result<(), Malformed> {
        Ok(self.time_limit.get_or_insert_default().merge(value.bytes()?)?)
    }

    fn echoed_id(&self, limits: &Limits) -> String {
        self.id[..self.id.floor_char_boundary(limits.max_id_length)].to_owned()
    }

    /// The door rule, if it is specified, and the time limit.
    fn check(&self, limits: &Limits) -> Result<(Option<DoorRule>, Duration), Invalid> {
        if self.id.len() > limits.max_id_length {
            return Err(Invalid::LongId { length: self.id.len(), most: limits.max_id_length });
        }
        let door_rule = match proto::DoorRule::try_from(self.door) {
            Ok(proto::DoorRule::Unspecified) => None,
            Ok(proto::DoorRule::Exact) => Some(DoorRule::Exact),
            Ok(proto::DoorRule::Periodic) => Some(DoorRule::Periodic),
            Err(_) => return Err(Invalid::UnknownDoorRule(self.door)),
        };
        let Some(asked) = self.time_limit else { return Ok((door_rule, limits.time_limit)) };
        let asked = match (asked.seconds.try_into(), asked.nanos.try_into()) {
            (Ok(0), Ok(0)) | (Err(_), _) | (_, Err(_)) => return Err(Invalid::NoTime),
            (Ok(seconds), Ok(nanoseconds)) => Duration::new(seconds, nanoseconds),
        };
        if asked > limits.max_time_limit {
            return Err(Invalid::TooMuchTime { asked, most: limits.max_time_limit });
        }
        Ok((door_rule, asked))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_request(random: &mut fastrand::Rng) -> proto::SolveRequest {
        let (height, width) = (random.usize(..4), random.usize(..70));
        let mut rows: Vec<Vec<char>> = (0..height)
            .map(|_| (0..width).map(|_| ['.', '.', 'X', 'x'][random.usize(..4)]).collect())
            .collect();
        let stray = ['s', 'd', '?', 'é', '…'][random.usize(..5)];
        for letter in ['S', 'D', stray].into_iter().take(random.usize(2..=3)) {
            if height * width > 0 {
                rows[random.usize(..height)][random.usize(..width)] = letter;
            }
        }
        if height > 0 && random.usize(..5) == 0 {
            rows[random.usize(..height)].resize(random.usize(..70), '.');
        }
        proto::SolveRequest {
            id: "é".repeat(random.usize(..100)),
            rows: rows.iter().map(String::from_iter).collect(),
            steps: random.u32(..) >> random.u32(..32),
            door: random.i32(0..3),
            time_limit: random.bool().then_some(prost_types::Duration { seconds: 2, nanos: 5 }),
            want_path: random.bool(),
            unordered: random.bool(),
            want_certificate: false,
        }
    }

    #[test]
    fn a_request_is_read_as_the_generated_type_and_the_library_would_read_it() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let sent = random_request(&mut random);
            let read = SolveMessage::read(&sent.encode_to_vec(), &Limits::default());
            let Envelope { id, want_path, unordered } = &read.envelope;
            assert_eq!((id, *want_path, *unordered), (&sent.id, sent.want_path, sent.unordered));

            let rule = if sent.door == 2 { DoorRule::Periodic } else { DoorRule::Exact };
            let case =
                Maze::from_rows(&sent.rows).and_then(|maze| Case::new(maze, sent.steps, rule));
            let limit = sent.time_limit.map_or(Duration::from_secs(1), |_| Duration::new(2, 5));
            assert_eq!(
                read.task.map(|task| (task.case, task.time_limit)),
                case.map(|case| (case, limit)).map_err(Invalid::from),
            );
        }
    }

    #[test]
    fn damaged_bytes_are_valid_only_if_they_are_still_protobuf() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..20_000 {
            let mut bytes = random_request(&mut random).encode_to_vec();
            bytes.push(0);
            let at = random.usize(..bytes.len());
            bytes[at] = random.u8(..);
            bytes.truncate(bytes.len() - random.usize(..=bytes.len().min(3)));
            if SolveMessage::read(&bytes, &Limits::default()).task.is_ok() {
                proto::SolveRequest::decode(&bytes[..]).unwrap();
            }
        }
    }
}
