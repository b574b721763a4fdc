//! Sends each request to its service.

use std::convert::Infallible;
use std::future::ready;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use bytes::Bytes;
use http::header::AUTHORIZATION;
use http::{Request, Response};
use http_body_util::BodyExt;
use tokio_util::task::task_tracker::TaskTrackerToken;
use tonic::body::Body;
use tonic::server::Grpc;
use tonic::{Status, Streaming};
use tonic_health::pb::health_server::HealthServer;
use tonic_health::server::HealthService;
use tonic_reflection::server::Builder;
use tower::util::BoxCloneSyncService;
use tower::{ServiceExt, service_fn};

use super::access::Peer;
use super::call::{Call, Method, Responses};
use super::caller::Room;
use super::daemon::Daemon;
use super::grade::Grade;
use super::solve::{BatchSolve, GetInfo, Solve};
use crate::rpc::proto::judge_server::SERVICE_NAME;
use crate::rpc::{DESCRIPTORS, RawRequests};

/// The largest request for health or reflection, which is just a name.
const SMALL_MESSAGE: usize = 16 << 10;

type Service = BoxCloneSyncService<Request<Body>, Response<Body>, Infallible>;

pub(super) struct Routes {
    pub(super) daemon: Arc<Daemon>,
    health: Service,
    reflection: Service,
    /// Older clients ask only for this one.
    reflection_alpha: Service,
}

impl Routes {
    pub(super) fn new(daemon: Arc<Daemon>) -> Result<Self> {
        let health = HealthServer::new(HealthService::from_health_reporter(daemon.health.clone()));
        let reflect = || {
            Builder::configure()
                .register_encoded_file_descriptor_set(DESCRIPTORS)
                .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
        };
        let (reflection, alpha) = (reflect().build_v1()?, reflect().build_v1alpha()?);
        Ok(Self {
            daemon,
            health: Service::new(health.max_decoding_message_size(SMALL_MESSAGE)),
            reflection: Service::new(reflection.max_decoding_message_size(SMALL_MESSAGE)),
            reflection_alpha: Service::new(alpha.max_decoding_message_size(SMALL_MESSAGE)),
        })
    }

    pub(super) async fn respond(&self, peer: &Arc<Peer>, request: Request<Body>) -> Response<Body> {
        let uri = request.uri().clone();
        let path = uri.path().strip_prefix('/').and_then(|path| path.split_once('/'));
        let response = match path.unwrap_or_default() {
            (SERVICE_NAME, Solve::NAME) => self.judge::<Solve>(peer, request).await,
            (SERVICE_NAME, BatchSolve::NAME) => self.judge::<BatchSolve>(peer, request).await,
            (SERVICE_NAME, Grade::NAME) => self.judge::<Grade>(peer, request).await,
            (SERVICE_NAME, GetInfo::NAME) => self.judge::<GetInfo>(peer, request).await,
            ("grpc.health.v1.Health", _) => Ok(call(&self.health, request).await),
            ("grpc.reflection.v1.ServerReflection", _) => {
                self.reflect(&self.reflection, peer, request).await
            }
            ("grpc.reflection.v1alpha.ServerReflection", _) => {
                self.reflect(&self.reflection_alpha, peer, request).await
            }
            _ => {
                Err(Status::unimplemented(format!("no such method; the service is {SERVICE_NAME}")))
            }
        };
        response.unwrap_or_else(Status::into_http)
    }

    async fn reflect(
        &self,
        service: &Service,
        peer: &Peer,
        request: Request<Body>,
    ) -> Result<Response<Body>, Status> {
        let access = Arc::clone(&self.daemon.policy.borrow().access);
        access.identify(peer, request.headers().get(AUTHORIZATION), &self.daemon.callers)?;
        Ok(call(service, request).await)
    }

    /// Sends the response's headers at once: a client may wait for them before it sends anything.
    async fn judge<M: Method>(
        &self,
        peer: &Arc<Peer>,
        request: Request<Body>,
    ) -> Result<Response<Body>, Status> {
        // Counted before the policy is read, so that a drain either refuses it or waits for it.
        let counted = self.daemon.calls.token();
        let call = Call::open(M::NAME, &self.daemon, peer, request.headers())?;
        let held = Arc::new((counted, Arc::clone(&call.room)));
        let mut grpc = Grpc::new(RawRequests::<M::Response>::default())
            .max_decoding_message_size(call.limits().max_message_size);
        let mut call = Some(call);
        let start = service_fn(move |request: tonic::Request<Streaming<Bytes>>| {
            let call = call.take().expect("tonic calls a handler once");
            ready(Ok(tonic::Response::new(Responses::<M>::new(call, request.into_inner()))))
        });
        let response = grpc.streaming(start, request).await;
        Ok(response.map(|body| {
            Body::new(body.map_frame(move |frame| {
                frame.map_data(|data| Bytes::from_owner(Unsent { data, _call: Arc::clone(&held) }))
            }))
        }))
    }
}

async fn call(service: &Service, request: Request<Body>) -> Response<Body> {
    let Ok(response) = service.clone().oneshot(request).await;
    response
}

/// Keeps a call counted while flow control holds its last answers back, so a drain waits for them
/// and their room stays taken.
struct Unsent {
    data: Bytes,
    _call: Arc<(TaskTrackerToken, Arc<OnceLock<Room>>)>,
}

impl AsRef<[u8]> for Unsent {
    fn as_ref(&self) -> &[u8] {
        &self.data
    }
}
