//! TLS, and the subject of a caller's certificate.

use std::sync::Arc;

use anyhow::{Context, Result};
use parking_lot::Mutex;
use ring::digest::{SHA256, digest};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::{CertificateDer, UnixTime};
use tokio_rustls::rustls::server::WebPkiClientVerifier;
use tokio_rustls::rustls::server::danger::ClientCertVerifier;
use tokio_rustls::rustls::sign::SingleCertAndKey;
use tokio_rustls::rustls::{RootCertStore, ServerConfig};
use x509_parser::certificate::X509Certificate;
use x509_parser::extensions::GeneralName;
use x509_parser::objects::{oid_registry, oid2abbrev};

use crate::config::{Attribute, Tls};

/// Those who may sign callers' certificates: `tls.client_ca`.
pub(crate) struct Authorities {
    roots: Arc<RootCertStore>,
    /// `None` if there are no roots, and so nobody is trusted.
    verifier: Option<Arc<dyn ClientCertVerifier>>,
}

impl Authorities {
    pub(crate) fn new(roots: Arc<RootCertStore>) -> Self {
        let verifier =
            WebPkiClientVerifier::builder_with_provider(Arc::clone(&roots), Tls::provider());
        Self { roots, verifier: verifier.build().ok() }
    }

    /// Verifies a connection's chain once for each set of roots that it lives to see.
    pub(super) fn vouch_for(&self, subject: &Subject) -> bool {
        let mut checked = subject.checked.lock();
        let is_trusted = match &*checked {
            Some((by, is_trusted)) if Arc::ptr_eq(by, &self.roots) => return *is_trusted,
            Some((by, is_trusted)) if by.roots == self.roots.roots => *is_trusted,
            _ => self.verifier.as_ref().is_some_and(|verifier| {
                let (own, intermediates) = (&subject.chain[0], &subject.chain[1..]);
                verifier.verify_client_cert(own, intermediates, UnixTime::now()).is_ok()
            }),
        };
        *checked = Some((Arc::clone(&self.roots), is_trusted));
        is_trusted
    }
}

pub(crate) fn acceptor(tls: Tls, authorities: Option<&Authorities>) -> Result<TlsAcceptor> {
    let verifier = match authorities {
        Some(authorities) => authorities.verifier.clone().context("tls.client_ca is empty")?,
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
    chain: Vec<CertificateDer<'static>>,
    /// The roots that `chain` was last checked against, and whether it passed.
    checked: Mutex<Option<(Arc<RootCertStore>, bool)>>,
}

impl Subject {
    pub(super) fn of(chain: &[CertificateDer<'static>]) -> Option<Self> {
        let own = chain.first()?;
        let (_, certificate) = x509_parser::parse_x509_certificate(own).ok()?;
        let attributes = certificate.subject().iter_attributes().filter_map(|attribute| {
            let key = oid2abbrev(attribute.attr_type(), oid_registry()).ok()?;
            Some((key.to_uppercase(), attribute.as_str().ok()?.to_owned()))
        });
        let name = match certificate.subject().iter_attributes().next() {
            Some(_) => certificate.subject().to_string(),
            None => alternative_name(&certificate).unwrap_or_else(|| fingerprint(own)),
        };
        Some(Self {
            name: name.replace(char::is_control, "\u{fffd}"),
            attributes: attributes.collect(),
            chain: chain.to_vec(),
            checked: Mutex::default(),
        })
    }

    pub(super) fn has_all(&self, attributes: &[Attribute]) -> bool {
        attributes.iter().all(|attribute| self.attributes.contains(attribute))
    }
}

/// The first that is text, as OpenSSL prints it.
fn alternative_name(certificate: &X509Certificate) -> Option<String> {
    let names = &certificate.subject_alternative_name().ok()??.value.general_names;
    names.iter().find_map(|name| match name {
        GeneralName::DNSName(host) => Some(format!("DNS:{host}")),
        GeneralName::URI(uri) => Some(format!("URI:{uri}")),
        GeneralName::RFC822Name(address) => Some(format!("email:{address}")),
        _ => None,
    })
}

fn fingerprint(certificate: &[u8]) -> String {
    let digest = digest(&SHA256, certificate);
    let hex: String = digest.as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
    format!("SHA256:{hex}")
}
