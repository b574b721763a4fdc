//! The server's codec: responses are encoded by prost, and requests are left as bytes.
//!
//! Decoded into the generated types, a message of empty rows or requests would take tens of times
//! its size, and a malformed one would end its call.

use std::marker::PhantomData;

use bytes::{Buf, Bytes};
use tonic::Status;
use tonic::codec::{Codec, DecodeBuf, Decoder};
use tonic_prost::ProstEncoder;

pub(crate) struct RawRequests<Response>(PhantomData<Response>);

impl<Response> Default for RawRequests<Response> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<Response: prost::Message + 'static> Codec for RawRequests<Response> {
    type Encode = Response;
    type Decode = Bytes;
    type Encoder = ProstEncoder<Response>;
    type Decoder = Self;

    fn encoder(&mut self) -> Self::Encoder {
        ProstEncoder::default()
    }

    fn decoder(&mut self) -> Self {
        Self::default()
    }
}

impl<Response> Decoder for RawRequests<Response> {
    type Item = Bytes;
    type Error = Status;

    fn decode(&mut self, message: &mut DecodeBuf<'_>) -> Result<Option<Bytes>, Status> {
        Ok(Some(message.copy_to_bytes(message.remaining())))
    }
}
