//! The wire contract: generated types, and conversions to and from them.

/// The messages and stubs of `proto/tempter/v1/judge.proto`.
#[allow(unreachable_pub, clippy::enum_variant_names, reason = "generated")]
pub(crate) mod proto {
    tonic::include_proto!("tempter.v1");
}

#[cfg(feature = "cli")]
mod codec;
mod convert;
#[cfg(feature = "cli")]
mod fields;
#[cfg(feature = "cli")]
mod reply;
#[cfg(feature = "cli")]
mod request;

#[cfg(feature = "cli")]
pub(crate) use codec::RawRequests;
pub(crate) use convert::duration;
#[cfg(feature = "cli")]
pub(crate) use reply::Reply;
#[cfg(feature = "cli")]
pub(crate) use request::{Batch, Envelope, GradeMessage, SolveMessage, Task, Test};

/// The proto and its imports, for reflection.
#[cfg(feature = "cli")]
pub(crate) const DESCRIPTORS: &[u8] = tonic::include_file_descriptor_set!("descriptors");

/// The metadata key whose value is `live` or `batch`.
pub(crate) const PRIORITY_KEY: &str = "tempter-priority";
