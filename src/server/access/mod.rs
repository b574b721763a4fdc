//! Who is calling, and their weight.

mod caller;
mod certificates;
mod rules;

pub(super) use caller::{Caller, Callers, Identity};
pub(super) use certificates::{Authorities, acceptor};
pub(super) use rules::{AccessRules, Peer};
