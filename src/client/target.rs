//! Where a daemon is, and the credentials that it wants.

use std::time::Duration;

use anyhow::{Context, bail, ensure};
use http::Uri;
use tonic::Request;
use tonic::metadata::AsciiMetadataValue;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint, Identity};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// A connection that stays silent for this long, and as long again after a ping, is dead.
const KEEPALIVE: Duration = Duration::from_secs(10);
/// h2 drops a connection whose small unread frames outweigh half of this, and a burst of answers
/// may be a frame each. What is really held is bounded by the cases that were sent.
const CONNECTION_WINDOW: u32 = 64 << 20;

/// The client's side of TLS and tokens. Certificates and keys are PEM.
#[derive(Default)]
pub(crate) struct Access {
    pub(crate) token: Option<String>,
    /// `None` trusts the system's authorities.
    pub(crate) authority: Option<String>,
    pub(crate) certificate_and_key: Option<(String, String)>,
    /// The name on the daemon's certificate, if it is not the URL's host.
    pub(crate) server_name: Option<String>,
}

/// A daemon, or a balancer in front of several.
#[derive(Clone)]
pub(crate) struct Target {
    endpoint: Endpoint,
    authorization: Option<AsciiMetadataValue>,
}

impl Target {
    /// A bare `HOST:PORT` is plain text, unless `access` has something for TLS.
    pub(crate) fn new(url: &str, access: Access) -> anyhow::Result<Self> {
        let Access { token, authority, certificate_and_key, server_name } = access;
        let wants_tls =
            authority.is_some() || certificate_and_key.is_some() || server_name.is_some();
        let implied = if wants_tls { "https" } else { "http" };
        let (scheme, rest) = url.split_once("://").unwrap_or((implied, url));
        let uri: Uri = format!("{scheme}://{rest}").parse().context("not a URL")?;
        let scheme = uri.scheme_str().map(str::to_owned);
        let mut endpoint = Endpoint::from(uri)
            .connect_timeout(CONNECT_TIMEOUT)
            .initial_connection_window_size(CONNECTION_WINDOW)
            .http2_keep_alive_interval(KEEPALIVE)
            .keep_alive_timeout(KEEPALIVE);
        match scheme.as_deref() {
            Some("http") => ensure!(!wants_tls, "TLS needs a URL that begins with https://"),
            Some("https") => {
                let mut tls = ClientTlsConfig::new().timeout(CONNECT_TIMEOUT);
                tls = match authority {
                    Some(pem) => tls.ca_certificate(Certificate::from_pem(pem)),
                    None => tls.with_native_roots(),
                };
                if let Some((certificate, key)) = certificate_and_key {
                    tls = tls.identity(Identity::from_pem(certificate, key));
                }
                if let Some(name) = server_name {
                    tls = tls.domain_name(name);
                }
                endpoint = endpoint.tls_config(tls).context("cannot set up TLS")?;
            }
            _ => bail!("a URL begins with http:// or https://"),
        }
        Ok(Self { endpoint, authorization: token.as_deref().map(bearer).transpose()? })
    }

    /// A new connection, which is made by its first call.
    pub(super) fn channel(&self) -> Channel {
        self.endpoint.connect_lazy()
    }

    pub(super) fn request<T>(&self, message: T) -> Request<T> {
        let mut request = Request::new(message);
        if let Some(authorization) = &self.authorization {
            request.metadata_mut().insert("authorization", authorization.clone());
        }
        request
    }
}

fn bearer(token: &str) -> anyhow::Result<AsciiMetadataValue> {
    let mut value: AsciiMetadataValue =
        format!("Bearer {token}").parse().context("the token cannot be sent in a header")?;
    value.set_sensitive(true);
    Ok(value)
}
