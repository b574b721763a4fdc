//! The `Solve` RPC.

use std::time::Duration;

use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::transport::Channel;
use tonic::{Request, Response, Status, Streaming};

use super::handle::Client;
use super::stream::{self, Exchange, ReplyReceiver, RequestSender};
use super::{ClientError, Unanswered, wire};
use crate::maze::{Case, Maze, Walk};
use crate::rpc;
use crate::rpc::proto::judge_client::JudgeClient;
use crate::rpc::proto::{self, SolveRequest, SolveResponse};
use crate::solver::Verdict;
use crate::usage::Usage;
use crate::verify::Certificate;

/// What to ask for with each case.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct SolveOptions {
    time_limit: Option<Duration>,
    walks: bool,
    certificates: bool,
}

impl Default for SolveOptions {
    /// The daemon's time limit, with walks and without certificates.
    fn default() -> Self {
        Self { time_limit: None, walks: true, certificates: false }
    }
}

impl SolveOptions {
    /// CPU time for each case. `None` leaves it to the daemon.
    pub fn with_time_limit(self, time_limit: impl Into<Option<Duration>>) -> Self {
        Self { time_limit: time_limit.into(), ..self }
    }

    /// Whether a YES brings its walk, which the client checks. If not, its walk is empty.
    pub fn with_walks(self, walks: bool) -> Self {
        Self { walks, ..self }
    }

    /// Whether a NO brings its certificate.
    pub fn with_certificates(self, certificates: bool) -> Self {
        Self { certificates, ..self }
    }
}

/// A daemon's answer to one case.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RemoteAnswer {
    /// The tag that the case was sent with.
    pub tag: u64,
    /// The case.
    pub case: Case,
    /// [`Verdict::Stopped`] means that the case used all its CPU time.
    pub verdict: Result<Verdict, Unanswered>,
    /// With a NO, if asked for: the certificate, not yet checked, or why there is none.
    pub certificate: Option<Result<Certificate, String>>,
    /// What the case cost.
    pub usage: Usage,
}

impl Client {
    /// Opens a stream of cases, which is shared out among the daemons.
    pub fn solve(
        &self,
        options: SolveOptions,
    ) -> (RequestSender<Case>, ReplyReceiver<RemoteAnswer>) {
        stream::open(self, options)
    }
}

impl Exchange for SolveOptions {
    type Question = Case;
    type Request = SolveRequest;
    type Response = SolveResponse;
    type Reply = RemoteAnswer;

    fn maze(case: &Case) -> &Maze {
        case.maze()
    }

    fn request(&self, case: &Case) -> SolveRequest {
        SolveRequest {
            rows: wire::rows(case.maze()),
            steps: case.steps(),
            door: proto::DoorRule::from(case.door_rule()).into(),
            time_limit: self.time_limit.map(rpc::duration),
            want_path: self.walks,
            want_certificate: self.certificates,
            ..SolveRequest::default()
        }
    }

    async fn call(
        mut judge: JudgeClient<Channel>,
        requests: Request<UnboundedReceiverStream<SolveRequest>>,
    ) -> Result<Response<Streaming<SolveResponse>>, Status> {
        judge.solve(requests).await
    }

    fn index(response: &SolveResponse) -> u64 {
        response.index
    }

    fn reply(
        &self,
        tag: u64,
        case: Case,
        response: SolveResponse,
    ) -> Result<RemoteAnswer, ClientError> {
        use proto::Verdict as Sent;
        let certificate =
            (self.certificates && response.verdict() == Sent::No).then(|| certificate(&response));
        let verdict = match response.verdict() {
            Sent::Yes if self.walks => Ok(Verdict::Yes(wire::checked_walk(&response.path, &case)?)),
            Sent::Yes => Ok(Verdict::Yes(Walk::default())),
            Sent::No => Ok(Verdict::No(response.reason().to_native())),
            Sent::TimeLimitExceeded => Ok(Verdict::Stopped),
            Sent::MemoryLimitExceeded => Ok(Verdict::OutOfMemory),
            Sent::InvalidCase => Err(Unanswered::Invalid(response.error)),
            Sent::InternalError | Sent::Unspecified => Err(Unanswered::Internal(response.error)),
        };
        let usage = response.usage.unwrap_or_default().to_native();
        Ok(RemoteAnswer { tag, case, verdict, certificate, usage })
    }
}

fn certificate(response: &SolveResponse) -> Result<Certificate, String> {
    match (response.certificate.as_slice(), response.error.as_str()) {
        ([], "") => Err("the daemon's release makes no certificates".into()),
        ([], cause) => Err(cause.into()),
        (json, _) => serde_json::from_slice(json)
            .map_err(|error| format!("cannot read the daemon's certificate: {error}")),
    }
}
