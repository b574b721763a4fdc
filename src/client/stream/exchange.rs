//! What differs from one streaming RPC to another.

use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::transport::Channel;
use tonic::{Request, Response, Status, Streaming};

use crate::client::ClientError;
use crate::maze::Maze;
use crate::rpc::proto::judge_client::JudgeClient;

/// An RPC with one response for each request, in order. A value holds the options of its requests.
pub(in crate::client) trait Exchange: Send + 'static {
    type Question: Send;
    type Request: Send;
    type Response: prost::Message;
    type Reply: Send;

    fn maze(question: &Self::Question) -> &Maze;

    fn request(&self, question: &Self::Question) -> Self::Request;

    fn call(
        judge: JudgeClient<Channel>,
        requests: Request<UnboundedReceiverStream<Self::Request>>,
    ) -> impl Future<Output = Result<Response<Streaming<Self::Response>>, Status>> + Send;

    fn index(response: &Self::Response) -> u64;

    fn reply(
        &self,
        tag: u64,
        question: Self::Question,
        response: Self::Response,
    ) -> Result<Self::Reply, ClientError>;
}
