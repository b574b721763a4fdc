//! Where the daemons are, and the credentials that they want.

use std::fmt;
use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use http::Uri;
use tonic::metadata::{AsciiMetadataValue, MetadataMap};
use tonic::transport::{Certificate, ClientTlsConfig, Identity};

use super::connection::Dialer;
use super::daemons::Daemons;
use super::retry::longest_silence;
use super::{Client, ClientError, advice};
use crate::priority::Priority;
use crate::rpc::PRIORITY_KEY;

/// The settings of a [`Client`]. Certificates and keys are PEM.
#[derive(Clone)]
#[must_use]
pub struct ClientBuilder {
    urls: Vec<String>,
    token: Option<String>,
    authority: Option<Certificate>,
    identity: Option<Identity>,
    server_name: Option<String>,
    priority: Priority,
    retry_for: Duration,
    streams: Option<NonZeroUsize>,
}

impl Client {
    /// Each URL is `http://HOST:PORT` or `https://HOST:PORT`, and names a daemon or a balancer.
    /// Every address of a host is used. A bare `HOST:PORT` means TLS if any `tls_` setting is given.
    pub fn builder(urls: impl IntoIterator<Item = impl Into<String>>) -> ClientBuilder {
        ClientBuilder {
            urls: urls.into_iter().map(Into::into).collect(),
            token: None,
            authority: None,
            identity: None,
            server_name: None,
            priority: Priority::Live,
            retry_for: Duration::from_secs(10),
            streams: None,
        }
    }
}

impl ClientBuilder {
    /// Sends this bearer token with each call.
    pub fn token(self, token: impl Into<String>) -> Self {
        Self { token: Some(token.into()), ..self }
    }

    /// Trusts this certificate authority in place of the system's.
    pub fn tls_ca(self, certificate: impl AsRef<[u8]>) -> Self {
        Self { authority: Some(Certificate::from_pem(certificate)), ..self }
    }

    /// Shows this certificate, for mutual TLS.
    pub fn tls_identity(self, certificate: impl AsRef<[u8]>, key: impl AsRef<[u8]>) -> Self {
        Self { identity: Some(Identity::from_pem(certificate, key)), ..self }
    }

    /// The name on the daemons' certificates, if it is not each URL's host.
    pub fn tls_name(self, name: impl Into<String>) -> Self {
        Self { server_name: Some(name.into()), ..self }
    }

    /// The default is [`Priority::Live`].
    pub fn priority(self, priority: Priority) -> Self {
        Self { priority, ..self }
    }

    /// How long to go on resending while no daemon responds. Time that a daemon spends on slow
    /// work does not count. The default is ten seconds.
    pub fn retry_for(self, time: Duration) -> Self {
        Self { retry_for: time, ..self }
    }

    /// How many streams share the cases of one [`Client::solve`], each on its own connection. The
    /// default is one for each address, and at least four.
    pub fn streams(self, streams: NonZeroUsize) -> Self {
        Self { streams: Some(streams), ..self }
    }

    /// Checks the settings and starts the client's thread. It connects when it is first used.
    pub fn build(self) -> Result<Client, ClientError> {
        let daemons = self.daemons().map_err(|error| {
            ClientError::Setup(advice::with_tls_advice(format!("{error:#}"), error.chain()))
        })?;
        Client::start(daemons)
            .map_err(|error| ClientError::Setup(format!("cannot start a thread: {error}")))
    }

    fn daemons(&self) -> anyhow::Result<Daemons> {
        ensure!(!self.urls.is_empty(), "no daemon is named");
        let mut metadata = MetadataMap::new();
        if let Some(token) = &self.token {
            let mut value: AsciiMetadataValue =
                format!("Bearer {token}").parse().context("the token cannot go in a header")?;
            value.set_sensitive(true);
            metadata.insert("authorization", value);
        }
        if self.priority == Priority::Batch {
            metadata.insert(PRIORITY_KEY, AsciiMetadataValue::from_static("batch"));
        }
        let dialer = |url: &String| self.dialer(url.trim(), &metadata).context(url.clone());
        let dialers = self.urls.iter().map(dialer).collect::<Result<_, _>>()?;
        Ok(Daemons::new(dialers, self.retry_for, self.streams))
    }

    fn dialer(&self, url: &str, metadata: &MetadataMap) -> anyhow::Result<Dialer> {
        let wants_tls =
            self.authority.is_some() || self.identity.is_some() || self.server_name.is_some();
        let implied = if wants_tls { "https" } else { "http" };
        let (scheme, rest) = url.split_once("://").unwrap_or((implied, url));
        let uri: Uri = format!("{scheme}://{rest}").parse().context("not a URL")?;
        let tls = match uri.scheme_str() {
            Some("http") if wants_tls => bail!("TLS needs a URL that begins with https://"),
            Some("http") => None,
            Some("https") => Some(self.tls()),
            _ => bail!("a URL begins with http:// or https://"),
        };
        Dialer::new(uri, tls, metadata.clone(), longest_silence(self.retry_for))
    }

    fn tls(&self) -> ClientTlsConfig {
        let mut tls = match self.authority.clone() {
            Some(authority) => ClientTlsConfig::new().ca_certificate(authority),
            None => ClientTlsConfig::new().with_native_roots(),
        };
        if let Some(identity) = self.identity.clone() {
            tls = tls.identity(identity);
        }
        if let Some(name) = &self.server_name {
            tls = tls.domain_name(name);
        }
        tls
    }
}

impl fmt::Debug for ClientBuilder {
    /// Leaves out the secrets.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("ClientBuilder").field("urls", &self.urls).finish_non_exhaustive()
    }
}
