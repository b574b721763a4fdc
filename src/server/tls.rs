//! TLS, and the subject of a caller's certificate.

use std::sync::Arc;

use anyhow::Result;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::server::WebPkiClientVerifier;
use tokio_rustls::rustls::sign::SingleCertAndKey;
use tokio_rustls::rustls::{ServerConfig, ServerConnection};
use x509_parser::objects::{oid_registry, oid2abbrev};

use crate::config::{Attribute, Tls};

pub(super) fn acceptor(tls: Tls) -> Result<TlsAcceptor> {
    let verifier = match tls.client_ca {
        Some(roots) => {
            WebPkiClientVerifier::builder_with_provider(roots, Tls::provider()).build()?
        }
        None => WebPkiClientVerifier::no_client_auth(),
    };
    let mut config = ServerConfig::builder_with_provider(Tls::provider())
        .with_safe_default_protocol_versions()?
        .with_client_cert_verifier(verifier)
        .with_cert_resolver(Arc::new(SingleCertAndKey::from(tls.identity)));
    config.alpn_protocols = vec![b"h2".to_vec()];
    Ok(Arc::new(config).into())
}

/// Whom a verified certificate names.
pub(super) struct Subject {
    /// As in `CN=grader, O=Contest`. It becomes a metric's label, so it has no control characters.
    pub(super) name: String,
    attributes: Vec<Attribute>,
}

impl Subject {
    pub(super) fn of_peer(connection: &ServerConnection) -> Option<Self> {
        let certificate = connection.peer_certificates()?.first()?;
        let (_, certificate) = x509_parser::parse_x509_certificate(certificate).ok()?;
        let attributes = certificate.subject().iter_attributes().filter_map(|attribute| {
            let key = oid2abbrev(attribute.attr_type(), oid_registry()).ok()?;
            Some((key.to_uppercase(), attribute.as_str().ok()?.to_owned()))
        });
        let name = certificate.subject().to_string().replace(char::is_control, "\u{fffd}");
        Some(Self { name, attributes: attributes.collect() })
    }

    pub(super) fn has_all(&self, attributes: &[Attribute]) -> bool {
        attributes.iter().all(|attribute| self.attributes.contains(attribute))
    }
}
