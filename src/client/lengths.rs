//! The `Lengths` RPC.

use std::time::Duration;

use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::transport::Channel;
use tonic::{Request, Response, Status, Streaming};

use super::handle::Client;
use super::stream::{self, Exchange, ReplyReceiver, RequestSender};
use super::{ClientError, Unanswered, wire};
use crate::maze::{Case, DoorRule, Maze, Walk};
use crate::rpc;
use crate::rpc::proto::judge_client::JudgeClient;
use crate::rpc::proto::{self, LengthsRequest, LengthsResponse};
use crate::solver::{Completion, LengthRange, Lengths, Wanted};
use crate::usage::Usage;

/// What to ask for with each maze.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct LengthsOptions {
    wanted: Wanted,
    time_limit: Option<Duration>,
    walks: bool,
}

impl Default for LengthsOptions {
    /// Every length and the longest walk, under the daemon's time limit.
    fn default() -> Self {
        Self { wanted: Wanted::Every, time_limit: None, walks: true }
    }
}

impl LengthsOptions {
    /// Every length, or only the longest.
    pub fn with_wanted(self, wanted: Wanted) -> Self {
        Self { wanted, ..self }
    }

    /// CPU time for each maze. `None` leaves it to the daemon.
    pub fn with_time_limit(self, time_limit: impl Into<Option<Duration>>) -> Self {
        Self { time_limit: time_limit.into(), ..self }
    }

    /// Whether to return the longest walk found, which the client checks.
    pub fn with_walks(self, walks: bool) -> Self {
        Self { walks, ..self }
    }
}

/// What a daemon found out about one maze.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RemoteLengths {
    /// The tag that the maze was sent with.
    pub tag: u64,
    /// The maze.
    pub maze: Maze,
    /// [`Completion::Stopped`] means that the maze used all its CPU time.
    pub lengths: Result<Lengths, Unanswered>,
    /// What the maze cost.
    pub usage: Usage,
}

impl Client {
    /// Opens a stream of mazes, which is shared out among the daemons.
    pub fn lengths(
        &self,
        options: LengthsOptions,
    ) -> (RequestSender<Maze>, ReplyReceiver<RemoteLengths>) {
        stream::open(self, options)
    }
}

impl Exchange for LengthsOptions {
    type Question = Maze;
    type Request = LengthsRequest;
    type Response = LengthsResponse;
    type Reply = RemoteLengths;

    fn maze(maze: &Maze) -> &Maze {
        maze
    }

    fn request(&self, maze: &Maze) -> LengthsRequest {
        LengthsRequest {
            rows: wire::rows(maze),
            longest_only: self.wanted == Wanted::Longest,
            time_limit: self.time_limit.map(rpc::duration),
            want_path: self.walks,
            ..LengthsRequest::default()
        }
    }

    async fn call(
        mut judge: JudgeClient<Channel>,
        requests: Request<UnboundedReceiverStream<LengthsRequest>>,
    ) -> Result<Response<Streaming<LengthsResponse>>, Status> {
        judge.lengths(requests).await
    }

    fn index(response: &LengthsResponse) -> u64 {
        response.index
    }

    fn reply(
        &self,
        tag: u64,
        maze: Maze,
        response: LengthsResponse,
    ) -> Result<RemoteLengths, ClientError> {
        use proto::Completion as Sent;
        let usage = response.usage.unwrap_or_default().to_native();
        let completion = match response.completion() {
            Sent::Complete => Ok(Completion::Complete),
            Sent::TimeLimitExceeded => Ok(Completion::Stopped),
            Sent::MemoryLimitExceeded => Ok(Completion::OutOfMemory),
            Sent::InvalidCase => Err(Unanswered::Invalid(response.error)),
            Sent::InternalError | Sent::Unspecified => Err(Unanswered::Internal(response.error)),
        };
        let walk = response.longest.filter(|_| self.walks);
        let walk = walk.map(|steps| longest_walk(&response.path, &maze, steps)).transpose()?;
        let steps = |steps| steps as usize;
        let ranges = |ranges: &[proto::LengthRange]| {
            let range =
                |it: &proto::LengthRange| LengthRange { from: steps(it.from), to: steps(it.to) };
            (self.wanted == Wanted::Every).then(|| ranges.iter().map(range).collect())
        };
        let lengths = completion.map(|completion| Lengths {
            shortest: response.shortest.map(steps),
            longest: response.longest.map(steps),
            bound: response.bound.map(steps),
            walk,
            possible: ranges(&response.possible),
            unknown: ranges(&response.unknown),
            completion,
            nodes: usage.nodes,
            engines: Default::default(),
        });
        Ok(RemoteLengths { tag, maze, lengths, usage })
    }
}

fn longest_walk(letters: &str, maze: &Maze, steps: u32) -> Result<Walk, ClientError> {
    let case = Case::new(maze.clone(), steps, DoorRule::Exact);
    wire::checked_walk(letters, &case.map_err(|error| ClientError::BadResponse(error.to_string()))?)
}
