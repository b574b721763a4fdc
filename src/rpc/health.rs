//! The messages and stubs of gRPC's health checking protocol.

#![allow(unreachable_pub, reason = "generated")]

tonic::include_proto!("grpc.health.v1");
