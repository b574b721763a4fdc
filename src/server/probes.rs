//! Plain HTTP for scrapers and probes: `/metrics` and `/readyz`.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use http::header::CONTENT_TYPE;
use http::{HeaderValue, Request, Response, StatusCode};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio::time::timeout;
use tokio_util::task::TaskTracker;

use super::connection::accept;
use super::daemon::Daemon;

const MOST_CONNECTIONS: usize = 128;
const LONGEST_CONNECTION: Duration = Duration::from_secs(5);

pub(super) async fn serve(listener: TcpListener, daemon: Arc<Daemon>) {
    let connections = TaskTracker::new();
    loop {
        let (socket, _) = accept(&listener).await;
        if connections.len() < MOST_CONNECTIONS {
            let daemon = Arc::clone(&daemon);
            let service = service_fn(move |request| {
                std::future::ready(Ok::<_, Infallible>(respond(&request, &daemon)))
            });
            let connection = http1::Builder::new()
                .keep_alive(false)
                .serve_connection(TokioIo::new(socket), service);
            connections.spawn(timeout(LONGEST_CONNECTION, connection));
        }
    }
}

fn respond(request: &Request<Incoming>, daemon: &Daemon) -> Response<String> {
    let (status, body) = match request.uri().path() {
        "/metrics" => {
            let (streams, connections) = (daemon.calls.len(), daemon.connections.len());
            match daemon.metrics.render(daemon.pool.load(), streams, connections) {
                Ok(text) => (StatusCode::OK, text),
                Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, format!("{error}\n")),
            }
        }
        "/readyz" if daemon.policy.borrow().draining => {
            (StatusCode::SERVICE_UNAVAILABLE, "draining\n".to_owned())
        }
        "/readyz" => (StatusCode::OK, "ready\n".to_owned()),
        _ => (StatusCode::NOT_FOUND, "the pages are /metrics and /readyz\n".to_owned()),
    };
    let mut response = Response::new(body);
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(prometheus::TEXT_FORMAT));
    response
}
