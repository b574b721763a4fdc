//! Serves a call with one of tonic's generated services.

use std::convert::Infallible;

use futures_util::stream;
use http::{Request, Response};
use http_body::Frame;
use http_body_util::{BodyExt, StreamBody};
use tokio::select;
use tokio::sync::mpsc;
use tonic::body::Body;
use tonic::{Code, Status};
use tower::{Service, ServiceExt};

use super::stream::GrpcStream;
use super::writer::MessageWriter;

pub(crate) async fn serve_with(
    service: impl Service<Request<Body>, Response = Response<Body>, Error = Infallible>,
    GrpcStream { head, reader, writer }: &mut GrpcStream,
) -> Result<(), Status> {
    let (sender, receiver) = mpsc::channel(1);
    let pass_requests = async move {
        while let Some(frame) = reader.inbox.next().await? {
            let _ = sender.send(Ok::<_, Infallible>(Frame::data(frame))).await;
        }
        Ok::<_, Status>(())
    };
    let frames = stream::unfold(receiver, async |mut frames| Some((frames.recv().await?, frames)));
    let request = Request::from_parts(head.clone(), Body::new(StreamBody::new(frames)));
    let pass_responses = async {
        let Ok(response) = service.oneshot(request).await;
        respond(response, writer).await
    };
    select! {
        Err(status) = pass_requests => Err(status),
        ending = pass_responses => ending,
    }
}

async fn respond(response: Response<Body>, writer: &mut MessageWriter) -> Result<(), Status> {
    let (mut head, mut body) = response.into_parts();
    if !head.headers.contains_key(Status::GRPC_STATUS) {
        writer.send_headers()?;
    }
    while let Some(frame) = body.frame().await {
        match frame?.into_data() {
            Ok(data) => {
                writer.push_framed(&data);
                writer.flush().await?;
            }
            Err(trailers) => head.headers = trailers.into_trailers().unwrap_or_default(),
        }
    }
    match Status::from_header_map(&head.headers) {
        Some(status) if status.code() == Code::Ok => Ok(()),
        Some(status) => Err(Status::new(status.code(), status.message())),
        None => Err(Status::internal("the service gave no status")),
    }
}
