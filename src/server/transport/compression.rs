//! Compressed requests.

use std::io::{self, Read};

use http::HeaderMap;
use tonic::Status;

/// How a call's compressed messages are compressed.
#[derive(Clone, Copy)]
pub(crate) enum Encoding {
    Gzip,
    Zstd,
}

impl Encoding {
    pub(super) const ACCEPTED: &str = "identity,gzip,zstd";

    pub(crate) fn of(headers: &HeaderMap) -> Result<Option<Self>, Status> {
        match headers.get("grpc-encoding").map(|name| name.as_bytes()) {
            None | Some(b"identity") => Ok(None),
            Some(b"gzip") => Ok(Some(Self::Gzip)),
            Some(b"zstd") => Ok(Some(Self::Zstd)),
            Some(_) => Err(Status::unimplemented(format!(
                "grpc-encoding must be one of {}",
                Self::ACCEPTED
            ))),
        }
    }

    /// The bytes that `compressed` stands for, as they are read.
    pub(crate) fn decoder<'a>(self, compressed: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
        Ok(match self {
            Self::Gzip => Box::new(flate2::read::MultiGzDecoder::new(compressed)),
            Self::Zstd => Box::new(zstd::Decoder::new(compressed)?),
        })
    }
}
