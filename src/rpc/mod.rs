//! The wire contract: generated types, and conversions to and from them.

mod convert;
#[cfg(feature = "cli")]
pub(crate) mod health;
pub(crate) mod proto;

pub(crate) use convert::duration;

/// The protos and their imports, for reflection.
#[cfg(feature = "cli")]
pub(crate) const DESCRIPTORS: &[u8] = tonic::include_file_descriptor_set!("descriptors");

/// The metadata key whose value is `live` or `batch`.
pub(crate) const PRIORITY_KEY: &str = "tempter-priority";
