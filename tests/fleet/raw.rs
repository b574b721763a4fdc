//! Bare HTTP/2, for what a gRPC library hides.

use bytes::Bytes;
use h2::client::{ResponseFuture, SendRequest};
use http::Request;
use tokio::net::TcpStream;

use crate::common::Daemon;

pub(crate) async fn connect(daemon: &Daemon) -> SendRequest<Bytes> {
    let socket = TcpStream::connect(&daemon.address).await.unwrap();
    let (sender, connection) = h2::client::handshake(socket).await.unwrap();
    tokio::spawn(connection);
    sender.ready().await.unwrap()
}

pub(crate) fn post(path: &str, content_type: &str) -> Request<()> {
    let request = Request::post(format!("http://tempter{path}")).header("te", "trailers");
    request.header("content-type", content_type).body(()).unwrap()
}

/// Starts a unary call. `encoding` says how `message` has been compressed, if it has.
pub(crate) fn call(
    connection: &mut SendRequest<Bytes>,
    path: &str,
    encoding: Option<&str>,
    message: &[u8],
) -> ResponseFuture {
    let mut request = post(path, "application/grpc");
    if let Some(encoding) = encoding {
        request.headers_mut().insert("grpc-encoding", encoding.parse().unwrap());
    }
    let (response, mut body) = connection.send_request(request, false).unwrap();
    let length = (message.len() as u32).to_be_bytes();
    let frame = [&[encoding.is_some().into()][..], &length, message].concat();
    // If the daemon has already ended the call, the response says why.
    let _ = body.send_data(frame.into(), true);
    response
}

/// The call's `grpc-status`, and its response's bytes.
pub(crate) async fn outcome(response: ResponseFuture) -> (tonic::Code, Vec<u8>) {
    let (head, mut body) = response.await.unwrap().into_parts();
    let mut bytes = Vec::new();
    while let Some(data) = body.data().await {
        bytes.extend(data.unwrap());
    }
    let has_status = head.headers.contains_key("grpc-status");
    let trailers = if has_status { head.headers } else { body.trailers().await.unwrap().unwrap() };
    (tonic::Code::from_bytes(trailers["grpc-status"].as_bytes()), bytes)
}
