//! The `[tls]` and `[auth]` sections, and the files that they name.

use std::io;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use tokio_rustls::rustls::RootCertStore;
use tokio_rustls::rustls::crypto::{CryptoProvider, ring};
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::sign::CertifiedKey;

use super::source::{Section, read_text};
use super::value::{count, switch};

pub(crate) struct Tls {
    pub(crate) identity: Arc<CertifiedKey>,
    pub(crate) client_ca: Option<Arc<RootCertStore>>,
}

pub(crate) struct Auth {
    pub(crate) allow_anonymous: bool,
    /// Whether `tls.client_ca` is set.
    pub(crate) checks_certificates: bool,
    pub(crate) clients: Vec<Client>,
}

/// One way to be recognised as a caller. Those with the same name are the same caller.
pub(crate) struct Client {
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

    pub(super) fn read(keys: &mut Section) -> Result<Option<Self>> {
        let chain = keys.get_file("cert", read_certificates)?;
        let identity = keys.get_file("key", |path| {
            let chain = chain.clone().context("tls.cert is needed too")?;
            let key = PrivateKeyDer::from_pem_slice(read_text(path)?.as_bytes()).ok();
            let key = key.with_context(|| {
                format!("{} holds no unencrypted private key in PEM form", path.display())
            })?;
            CertifiedKey::from_der(chain, key, &Self::provider())
                .with_context(|| format!("{} is not a usable key for tls.cert", path.display()))
        })?;
        let client_ca = keys.get_file("client_ca", |path| {
            let mut roots = RootCertStore::empty();
            read_certificates(path)?.into_iter().try_for_each(|root| roots.add(root))?;
            Ok(Arc::new(roots))
        })?;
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
        let mut clients: Vec<Client> = Vec::new();
        keys.each("clients", |keys| {
            let client = Client::read(keys, checks_certificates)?;
            for other in &clients {
                if other.credential == client.credential {
                    return Err(keys.fault(&format!("{:?} has the same credential", other.name)));
                }
                if other.name == client.name && other.weight != client.weight {
                    return Err(keys.fault("entries with one name must have one weight"));
                }
            }
            clients.push(client);
            Ok(())
        })?;
        Ok(Self { allow_anonymous, checks_certificates, clients })
    }
}

impl Client {
    fn read(keys: &mut Section, checks_certificates: bool) -> Result<Self> {
        let name = keys.get("name", name)?;
        let weight = keys.get("weight", count(1000))?.unwrap_or(1) as u32;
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
        keys.refuse_unknown_keys()?;
        let credential = match (token, subject) {
            (Some(token), None) => Credential::Token(token),
            (None, Some(subject)) => Credential::Subject(subject),
            _ => return Err(keys.fault("an entry needs either token_file or subject")),
        };
        let name = name.ok_or_else(|| keys.fault("an entry needs a name"))?;
        Ok(Self { name, weight, credential })
    }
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
