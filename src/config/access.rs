//! The `[tls]` and `[auth]` sections, and the files that they name.

use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{io, thread};

use anyhow::{Context, Result, anyhow, bail, ensure};
use tokio_rustls::rustls::RootCertStore;
use tokio_rustls::rustls::crypto::{CryptoProvider, ring};
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::sign::CertifiedKey;
use x509_parser::prelude::{X509Certificate, X509Version};

use super::source::{Document, Section, read_text};
use super::value::{count, switch};

const SEE_RECIPE: &str = "see Certificates in docs/deployment.md";

pub(crate) struct Tls {
    pub(crate) identity: Arc<CertifiedKey>,
    pub(crate) client_ca: Option<Arc<RootCertStore>>,
}

pub(crate) struct Auth {
    pub(crate) allow_anonymous: bool,
    /// Whether `tls.client_ca` is set.
    pub(crate) checks_certificates: bool,
    pub(crate) clients: Vec<ClientEntry>,
}

/// One way to be recognised as a caller. Those with the same name are the same caller.
pub(crate) struct ClientEntry {
    pub(crate) name: String,
    pub(crate) weight: u32,
    pub(crate) credential: Credential,
}

/// It has no `Debug`, so that a token cannot reach a log.
#[derive(PartialEq, Eq)]
pub(crate) enum Credential {
    Token(String),
    /// A certificate whose subject has all of these.
    Subject(Vec<Attribute>),
}

/// A part of a certificate's subject, such as `("CN", "grader")`.
pub(crate) type Attribute = (String, String);

impl Tls {
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds in seconds")]
    pub(crate) fn provider() -> Arc<CryptoProvider> {
        Arc::new(ring::default_provider())
    }

    pub(super) fn read(keys: &mut Section, warnings: &mut Vec<String>) -> Result<Option<Self>> {
        let chain = keys.get_file("cert", |path| {
            let chain = read_certificates(path)?;
            let is_version_1 =
                parsed(&chain[0]).is_some_and(|own| own.version() == X509Version::V1);
            ensure!(!is_version_1, "it is an X.509 version 1 certificate; {SEE_RECIPE}");
            Ok(chain)
        })?;
        if chain.as_ref().and_then(|chain| parsed(&chain[0])).is_some_and(|own| own.is_ca()) {
            warnings.push(format!(
                "tls.cert is an authority's certificate, which Rust clients refuse as a server's; \
                 {SEE_RECIPE}"
            ));
        }
        let identity = keys.get_file("key", |path| {
            let chain = chain.clone().context("tls.cert is needed too")?;
            let key = PrivateKeyDer::from_pem_slice(read_text(path)?.as_bytes()).ok();
            let key = key.with_context(|| {
                format!("{} holds no unencrypted private key in PEM form", path.display())
            })?;
            CertifiedKey::from_der(chain, key, &Self::provider())
                .with_context(|| format!("{} is not a usable key for tls.cert", path.display()))
        })?;
        let client_ca = keys.get_file("client_ca", read_roots)?;
        keys.refuse_unknown_keys()?;
        match identity {
            Some(identity) => Ok(Some(Self { identity: Arc::new(identity), client_ca })),
            None if chain.is_none() && client_ca.is_none() => Ok(None),
            None => Err(keys.fault("TLS needs both tls.cert and tls.key")),
        }
    }
}

impl Auth {
    pub(super) fn read(keys: &mut Section, checks_certificates: bool) -> Result<Self> {
        let allow_anonymous = keys.get("allow_anonymous", switch)?.unwrap_or(false);
        let mut clients: Vec<ClientEntry> = Vec::new();
        for keys in keys.entries("clients")? {
            let keys = &mut keys?;
            let client = ClientEntry::read(keys, checks_certificates)?;
            for other in &clients {
                if other.credential == client.credential {
                    return Err(keys.fault(&format!("{:?} has the same credential", other.name)));
                }
                if other.name == client.name && other.weight != client.weight {
                    return Err(keys.fault("entries with one name must have one weight"));
                }
            }
            clients.push(client);
        }
        Ok(Self { allow_anonymous, checks_certificates, clients })
    }

    /// Whether anything checks who calls.
    pub(crate) fn is_guarded(&self) -> bool {
        self.checks_certificates || !self.clients.is_empty()
    }
}

/// Who may call, as far as a file with faults tells. What cannot be read counts as revoked.
pub(crate) struct Credentials {
    pub(crate) auth: Auth,
    /// Empty unless `tls.client_ca` names a file of authorities.
    pub(crate) client_ca: Arc<RootCertStore>,
}

impl Credentials {
    pub(super) fn read(document: &mut Document) -> Self {
        let read =
            |mut keys: Section| keys.get_file("client_ca", |path| promptly(read_roots, path));
        let client_ca = document.take("tls").and_then(read).ok().flatten();
        let checks_certificates = client_ca.is_some();
        let client_ca = client_ca.unwrap_or_else(|| Arc::new(RootCertStore::empty()));
        let mut auth = Auth { allow_anonymous: false, checks_certificates, clients: Vec::new() };
        if let Ok(mut keys) = document.take("auth") {
            auth.allow_anonymous = matches!(keys.get("allow_anonymous", switch), Ok(Some(true)));
            let entries = keys.entries("clients").unwrap_or_default().into_iter().flatten();
            let read = |mut keys| ClientEntry::salvage(&mut keys, checks_certificates);
            auth.clients.extend(entries.filter_map(read));
        }
        Self { auth, client_ca }
    }
}

impl ClientEntry {
    fn read(keys: &mut Section, checks_certificates: bool) -> Result<Self> {
        let (name, weight) = (keys.get("name", name)?, weight(keys)?);
        let credential = credential(keys, checks_certificates, read_token)?;
        keys.refuse_unknown_keys()?;
        let credential =
            credential.ok_or_else(|| keys.fault("an entry needs either token_file or subject"))?;
        let name = name.ok_or_else(|| keys.fault("an entry needs a name"))?;
        Ok(Self { name, weight, credential })
    }

    /// A slip in any other key does not shut the client out.
    fn salvage(keys: &mut Section, checks_certificates: bool) -> Option<Self> {
        Some(Self {
            name: keys.get("name", name).ok()??,
            weight: weight(keys).unwrap_or(1),
            credential: credential(keys, checks_certificates, |path| promptly(read_token, path))
                .ok()??,
        })
    }
}

fn weight(keys: &mut Section) -> Result<u32> {
    Ok(keys.get("weight", count(1000))?.unwrap_or(1) as u32)
}

/// `None` unless the entry has just one.
fn credential(
    keys: &mut Section,
    checks_certificates: bool,
    read_token: fn(&Path) -> Result<String>,
) -> Result<Option<Credential>> {
    let token = keys.get_file("token_file", |path| {
        // A path that leads nowhere may be the token itself.
        read_token(path).map_err(|error| match error.downcast_ref::<io::Error>() {
            Some(cause) => anyhow!("cannot read the file that it names: {cause}"),
            None => error,
        })
    })?;
    let subject = keys.get("subject", |text| {
        ensure!(checks_certificates, "tls.client_ca is needed to check certificates");
        subject(text)
    })?;
    Ok(token.map(Credential::Token).xor(subject.map(Credential::Subject)))
}

/// Gives up on a file that blocks, so that it holds up no other revocation.
fn promptly<T: Send + 'static>(read: fn(&Path) -> Result<T>, path: &Path) -> Result<T> {
    let (path, (done, result)) = (path.to_owned(), mpsc::channel());
    thread::Builder::new().spawn(move || _ = done.send(read(&path)))?;
    result.recv_timeout(Duration::from_secs(1))?
}

fn read_roots(path: &Path) -> Result<Arc<RootCertStore>> {
    let mut roots = RootCertStore::empty();
    read_certificates(path)?.into_iter().try_for_each(|root| roots.add(root))?;
    Ok(Arc::new(roots))
}

/// Reads a bearer token, without the white space around it.
pub(crate) fn read_token(path: &Path) -> Result<String> {
    let text = read_text(path)?;
    let (token, path) = (text.trim(), path.display());
    ensure!(!token.is_empty(), "{path} is empty");
    ensure!(
        token.bytes().all(|byte| byte.is_ascii_graphic()),
        "{path} must hold the token alone: one word of printable ASCII"
    );
    Ok(token.to_owned())
}

fn read_certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let certificates: Result<Vec<_>, _> =
        CertificateDer::pem_slice_iter(read_text(path)?.as_bytes()).collect();
    match certificates {
        Ok(certificates) if !certificates.is_empty() => Ok(certificates),
        _ => bail!("{} holds no certificates in PEM form", path.display()),
    }
}

fn parsed<'a>(certificate: &'a CertificateDer) -> Option<X509Certificate<'a>> {
    x509_parser::parse_x509_certificate(certificate).ok().map(|(_, parsed)| parsed)
}

fn name(text: &str) -> Result<String> {
    ensure!((1..=64).contains(&text.chars().count()), "a name has 1 to 64 characters");
    ensure!(!text.contains(char::is_control), "{text:?} has a control character");
    ensure!(text != "anonymous", "that name is kept for callers without credentials");
    Ok(text.to_owned())
}

/// `CN=grader, O=Contest` as OpenSSL prints it, with `\,` for a comma; or just a common name.
fn subject(text: &str) -> Result<Vec<Attribute>> {
    let text = text.trim();
    ensure!(!text.is_empty(), "it is empty");
    if !text.contains('=') {
        return Ok(vec![("CN".to_owned(), text.to_owned())]);
    }
    let attribute = |part: &str| match part.split_once('=') {
        Some((key, value)) if key.trim().chars().all(|letter| letter.is_ascii_alphabetic()) => {
            Ok((key.trim().to_uppercase(), value.trim().replace('\0', ",")))
        }
        _ => bail!("{text:?} is not a subject such as \"CN=grader, O=Contest\""),
    };
    text.replace("\\,", "\0").split(',').map(attribute).collect()
}
