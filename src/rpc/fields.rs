//! Walks the fields of a protobuf message in place, allocating nothing.

use prost::encoding::{self, DecodeContext, WireType};

/// The bytes are not the protobuf message that they should be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the request is not a well-formed protobuf message of its type")]
pub(crate) struct Malformed;

impl From<prost::DecodeError> for Malformed {
    fn from(_: prost::DecodeError) -> Self {
        Self
    }
}

/// A field's value, as far as the wire tells.
#[derive(Clone, Copy)]
pub(super) enum Value<'a> {
    Varint(u64),
    Delimited(&'a [u8]),
    Other,
}

impl<'a> Value<'a> {
    pub(super) fn number(self) -> Result<u64, Malformed> {
        if let Self::Varint(number) = self { Ok(number) } else { Err(Malformed) }
    }

    pub(super) fn switch(self) -> Result<bool, Malformed> {
        Ok(self.number()? != 0)
    }

    pub(super) fn bytes(self) -> Result<&'a [u8], Malformed> {
        if let Self::Delimited(bytes) = self { Ok(bytes) } else { Err(Malformed) }
    }

    pub(super) fn text(self) -> Result<&'a str, Malformed> {
        str::from_utf8(self.bytes()?).map_err(|_| Malformed)
    }
}

/// Takes the next field's number and value off the front of `message`.
#[inline(always)]
pub(super) fn next_field<'a>(
    message: &mut &'a [u8],
) -> Result<Option<(u32, Value<'a>)>, Malformed> {
    // Nearly every field of a contest case has a key of one byte, and a length or a number of one.
    let [key @ 8..0x80, small @ ..0x80, ref rest @ ..] = **message else {
        return if message.is_empty() { Ok(None) } else { any_field(message).map(Some) };
    };
    let value;
    (value, *message) = match (key & 7, rest.split_at_checked(small.into())) {
        (0, _) => (Value::Varint(small.into()), rest),
        (2, Some((bytes, rest))) => (Value::Delimited(bytes), rest),
        _ => return any_field(message).map(Some),
    };
    Ok(Some((u32::from(key >> 3), value)))
}

fn any_field<'a>(message: &mut &'a [u8]) -> Result<(u32, Value<'a>), Malformed> {
    let (number, wire_type) = encoding::decode_key(message)?;
    let value = match wire_type {
        WireType::Varint => Value::Varint(encoding::decode_varint(message)?),
        WireType::LengthDelimited => {
            let length = encoding::decode_varint(message)?.try_into().map_err(|_| Malformed)?;
            Value::Delimited(message.split_off(..length).ok_or(Malformed)?)
        }
        _ => {
            encoding::skip_field(wire_type, number, message, DecodeContext::default())?;
            Value::Other
        }
    };
    Ok((number, value))
}

/// Takes the next value of the repeated field `number` off the front of a well-formed `message`.
#[inline]
pub(super) fn next_repeat<'a>(message: &mut &'a [u8], number: u32) -> Option<Value<'a>> {
    loop {
        let (found, value) = next_field(message).ok()??;
        if found == number {
            return Some(value);
        }
    }
}
