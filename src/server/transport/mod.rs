//! gRPC over HTTP/2 and TLS: connections in, and messages in and out. Knows no mazes.

mod compression;
mod connection;
mod inbox;
mod link;
mod listener;
pub(super) mod metadata;
mod reader;
mod roster;
mod stream;
mod tower_bridge;
mod window;
mod writer;

pub(super) use compression::Encoding;
pub(super) use connection::{ConnectionTerms, GOODBYE, Service, Transport};
pub(super) use link::Link;
pub(super) use listener::{accept, bind};
pub(super) use reader::{MessageReader, too_large};
pub(super) use roster::Roster;
pub(super) use stream::GrpcStream;
pub(super) use tower_bridge::serve_with;
pub(super) use writer::MessageWriter;
