//! The wire contract: generated types, and conversions to and from them.

/// The messages and stubs of `proto/tempter/v1/judge.proto`.
#[allow(unreachable_pub, clippy::enum_variant_names, reason = "generated")]
pub(crate) mod proto {
    tonic::include_proto!("tempter.v1");
}

mod convert;

pub(crate) use convert::duration;

/// The protos and their imports, for reflection.
#[cfg(feature = "cli")]
pub(crate) const DESCRIPTORS: &[u8] = tonic::include_file_descriptor_set!("descriptors");

/// The metadata key whose value is `live` or `batch`.
pub(crate) const PRIORITY_KEY: &str = "tempter-priority";
