//! The messages and stubs of `proto/tempter/v1/judge.proto`.

#![allow(unreachable_pub, clippy::enum_variant_names, reason = "generated")]

tonic::include_proto!("tempter.v1");
