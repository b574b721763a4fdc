//! One HTTP/2 request, as the two directions of a gRPC call.

use bytes::Bytes;
use h2::RecvStream;
use h2::server::SendResponse;
use http::header::CONTENT_TYPE;
use http::request::Parts;
use http::{Method, Request, Response, StatusCode};

use super::inbox::Inbox;
use super::reader::MessageReader;
use super::writer::MessageWriter;

pub(crate) struct GrpcStream {
    pub(crate) head: Parts,
    pub(crate) reader: MessageReader,
    pub(crate) writer: MessageWriter,
}

impl GrpcStream {
    /// What is not gRPC gets an HTTP error, since an HTTP client would take gRPC's 200 for success.
    pub(super) fn accept(
        request: Request<RecvStream>,
        mut response: SendResponse<Bytes>,
    ) -> Option<Self> {
        let (head, body) = request.into_parts();
        let content_type = head.headers.get(CONTENT_TYPE).map(|value| value.as_bytes());
        let refusal = match content_type.and_then(|name| name.strip_prefix(b"application/grpc")) {
            Some([] | [b'+' | b';', ..]) if head.method == Method::POST => {
                let (reader, writer) =
                    (MessageReader::new(Inbox::new(body)), MessageWriter::new(response));
                return Some(Self { head, reader, writer });
            }
            Some([] | [b'+' | b';', ..]) => StatusCode::METHOD_NOT_ALLOWED,
            _ => StatusCode::UNSUPPORTED_MEDIA_TYPE,
        };
        let mut head = Response::new(());
        *head.status_mut() = refusal;
        // If this fails, the client has gone.
        let _ = response.send_response(head, true);
        None
    }

    /// The service and the method that the path names.
    pub(crate) fn route(&self) -> (&str, &str) {
        let path = self.head.uri.path().strip_prefix('/');
        path.and_then(|path| path.split_once('/')).unwrap_or_default()
    }
}
