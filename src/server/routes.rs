//! Sends each call to its service.

use std::convert::Infallible;
use std::sync::Arc;

use anyhow::Result;
use http::header::AUTHORIZATION;
use http::{Request, Response};
use tokio::select;
use tokio_rustls::rustls::pki_types::CertificateDer;
use tonic::Status;
use tonic::body::Body;
use tonic::codec::CompressionEncoding::{Gzip, Zstd};
use tonic_reflection::server::Builder;
use tower::util::BoxCloneSyncService;

use super::access::Peer;
use super::daemon::Daemon;
use super::transport::{ConnectionTerms, GrpcStream, Link, Service, serve_with};
use super::{health, judge};
use crate::rpc::DESCRIPTORS;
use crate::rpc::proto::judge_server::SERVICE_NAME;

/// The largest request for reflection, which is just a name.
const SMALL_MESSAGE: usize = 16 << 10;

type Generated = BoxCloneSyncService<Request<Body>, Response<Body>, Infallible>;

pub(super) struct Routes {
    daemon: Arc<Daemon>,
    reflection: Generated,
    /// Older clients ask only for this one.
    reflection_alpha: Generated,
}

impl Routes {
    pub(super) fn new(daemon: Arc<Daemon>) -> Result<Self> {
        let reflect = || Builder::configure().register_encoded_file_descriptor_set(DESCRIPTORS);
        let current = reflect().build_v1()?.accept_compressed(Gzip).accept_compressed(Zstd);
        let alpha = reflect().build_v1alpha()?.accept_compressed(Gzip).accept_compressed(Zstd);
        Ok(Self {
            daemon,
            reflection: Generated::new(current.max_decoding_message_size(SMALL_MESSAGE)),
            reflection_alpha: Generated::new(alpha.max_decoding_message_size(SMALL_MESSAGE)),
        })
    }

    /// All but the Judge service.
    async fn serve_standard(&self, peer: &Peer, stream: &mut GrpcStream) -> Result<(), Status> {
        let daemon = &self.daemon;
        let reflection = match stream.route() {
            ("grpc.health.v1.Health", "Check") => return health::check(daemon, stream).await,
            ("grpc.health.v1.Health", "List") => return health::list(daemon, stream).await,
            ("grpc.health.v1.Health", "Watch") => return health::watch(daemon, stream).await,
            ("grpc.reflection.v1.ServerReflection", _) => &self.reflection,
            ("grpc.reflection.v1alpha.ServerReflection", _) => &self.reflection_alpha,
            _ => {
                let cause = format!("no such method; the service is {SERVICE_NAME}");
                return Err(Status::unimplemented(cause));
            }
        };
        let access = Arc::clone(&daemon.policy.borrow().access);
        access.identify(peer, stream.head.headers.get(AUTHORIZATION), &daemon.callers)?;
        serve_with(reflection.clone(), stream).await
    }
}

impl Service for Routes {
    type Peer = Peer;

    fn terms(&self) -> ConnectionTerms {
        let policy = self.daemon.policy.borrow();
        ConnectionTerms {
            tls: policy.tls.clone(),
            max_streams: policy.limits.max_streams,
            max_connections: policy.limits.max_connections,
        }
    }

    fn meet(&self, link: Arc<Link>, certificates: &[CertificateDer<'static>]) -> Peer {
        Peer::new(link, certificates)
    }

    async fn serve(&self, peer: Arc<Peer>, mut stream: GrpcStream) {
        let route = stream.route();
        if let Some(method) = judge::METHODS.iter().find(|it| route == (SERVICE_NAME, it.name)) {
            return judge::serve(method, &self.daemon, peer, stream).await;
        }
        let cancelled = stream.writer.cancelled();
        let ending = select! {
            ending = Box::pin(self.serve_standard(&peer, &mut stream)) => ending,
            () = cancelled => return,
            () = peer.link.closing.cancelled() => Err(Status::unavailable("the connection is closing")),
        };
        stream.writer.finish(&ending.err().unwrap_or_else(|| Status::ok("")));
    }
}
