//! Who is calling: by token, else by client certificate, else by connection.

use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};

use http::HeaderValue;
use ring::digest::{Digest, SHA256, digest};
use subtle::ConstantTimeEq;
use tokio_util::task::TaskTracker;
use tonic::Status;
use tracing::warn;

use super::caller::{Caller, Callers, Identity};
use super::tls::{Authorities, Subject};
use crate::config::{Attribute, Auth, Credential};

/// The other end of one connection.
pub(super) struct Peer {
    pub(super) address: SocketAddr,
    subject: Option<Subject>,
    /// Who it is when it is none of the configured clients.
    unlisted: OnceLock<Arc<Caller>>,
    /// Its open Judge calls.
    pub(super) calls: TaskTracker,
    /// It came past `limits.max_connections`, and is kept only to be told so.
    pub(super) is_surplus: bool,
}

impl Peer {
    pub(super) fn new(address: SocketAddr, subject: Option<Subject>, is_surplus: bool) -> Self {
        Self { address, subject, unlisted: OnceLock::new(), calls: TaskTracker::new(), is_surplus }
    }
}

/// The configured clients.
pub(super) struct Access {
    /// Digests have one length, so comparing them does not give away a token's.
    tokens: Vec<(Digest, Arc<Caller>)>,
    subjects: Vec<(Vec<Attribute>, Arc<Caller>)>,
    admits_unlisted: bool,
    /// Whether any configuration since the start had clients. Revoking the last one opens no door.
    has_had_clients: bool,
    authorities: Option<Authorities>,
    pub(super) heaviest_weight: u32,
}

impl Access {
    pub(super) fn new(
        auth: Auth,
        authorities: Option<Authorities>,
        before: Option<&Self>,
        callers: &Callers,
    ) -> Self {
        let has_had_clients =
            !auth.clients.is_empty() || before.is_some_and(|before| before.has_had_clients);
        let admits_unlisted = auth.allow_anonymous || !has_had_clients;
        if auth.clients.is_empty() && !admits_unlisted {
            warn!(
                "no clients are left, so every call is refused; add one, or set auth.allow_anonymous"
            );
        }
        let mut access = Self {
            tokens: Vec::new(),
            subjects: Vec::new(),
            admits_unlisted,
            has_had_clients,
            authorities,
            heaviest_weight: auth.clients.iter().map(|client| client.weight).max().unwrap_or(1),
        };
        for client in auth.clients {
            let caller = callers.get(Identity::Client(client.name));
            caller.share.set_weight(client.weight);
            match client.credential {
                Credential::Token(token) => {
                    access.tokens.push((digest(&SHA256, token.as_bytes()), caller));
                }
                Credential::Subject(attributes) => access.subjects.push((attributes, caller)),
            }
        }
        access
    }

    pub(super) fn identify(
        &self,
        peer: &Peer,
        authorization: Option<&HeaderValue>,
        callers: &Callers,
    ) -> Result<Arc<Caller>, Status> {
        // The handshake sees to this, unless it was made before a reload.
        if let Some(authorities) = &self.authorities {
            let Some(subject) = &peer.subject else {
                return Err(Status::unauthenticated("a client certificate is needed"));
            };
            if !authorities.vouch_for(subject) {
                return Err(Status::unauthenticated("the client certificate is no longer trusted"));
            }
        }
        if let Some(authorization) = authorization
            && !self.tokens.is_empty()
        {
            return self.owner_of(authorization);
        }
        if let Some(subject) = &peer.subject
            && let Some((_, caller)) = self.subjects.iter().find(|(all, _)| subject.has_all(all))
        {
            return Ok(Arc::clone(caller));
        }
        if !self.admits_unlisted {
            return Err(Status::unauthenticated(if !self.tokens.is_empty() {
                "a token is needed: send the metadata `authorization: Bearer TOKEN`"
            } else if !self.subjects.is_empty() {
                "the client certificate's subject is not a known client"
            } else {
                "the daemon has no clients left"
            }));
        }
        Ok(Arc::clone(peer.unlisted.get_or_init(|| match &peer.subject {
            Some(subject) => callers.get(Identity::Certificate(subject.name.clone())),
            None => callers.anonymous(),
        })))
    }

    fn owner_of(&self, authorization: &HeaderValue) -> Result<Arc<Caller>, Status> {
        let token = match authorization.to_str().unwrap_or_default().split_once(' ') {
            Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => token.trim(),
            _ => return Err(Status::unauthenticated("authorization must be `Bearer TOKEN`")),
        };
        let offered = digest(&SHA256, token.as_bytes());
        let mut owner = None;
        for (known, caller) in &self.tokens {
            if known.as_ref().ct_eq(offered.as_ref()).into() {
                owner = Some(caller);
            }
        }
        owner.cloned().ok_or_else(|| Status::unauthenticated("the token is not known"))
    }
}
