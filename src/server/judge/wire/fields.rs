//! Walks the fields of a protobuf message in place, allocating nothing.

use bytes::{Buf, Bytes};

/// Fields, or cells, between two questions to a [`KeepGoing`].
pub(super) const BETWEEN_CHECKS: usize = 4096;

/// Asked now and then during a long read. Once it says no, the read's result means nothing.
pub(crate) type KeepGoing<'a> = &'a mut dyn FnMut() -> bool;

/// The bytes are not the protobuf message that they should be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the request is not a well-formed protobuf message of its type")]
pub(crate) struct Malformed;

/// A field's value, as far as the wire tells.
#[derive(Clone, Copy)]
pub(super) enum FieldValue<'a> {
    Varint(u64),
    Delimited(&'a [u8]),
    Fixed,
}

impl<'a> FieldValue<'a> {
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

/// Gives `visit` the number and the value of each field. The contract has no groups, so a message
/// with one is malformed.
#[inline(always)]
pub(super) fn for_each_field<'a>(
    mut message: &'a [u8],
    keep_going: KeepGoing,
    mut visit: impl FnMut(u32, FieldValue<'a>) -> Result<(), Malformed>,
) -> Result<(), Malformed> {
    let mut fields = 0usize;
    while !message.is_empty() {
        fields += 1;
        if fields.is_multiple_of(BETWEEN_CHECKS) && !keep_going() {
            return Err(Malformed);
        }
        let (number, value) = next_field(&mut message)?;
        visit(number, value)?;
    }
    Ok(())
}

#[inline(always)]
fn next_field<'a>(message: &mut &'a [u8]) -> Result<(u32, FieldValue<'a>), Malformed> {
    // Nearly every field of a contest case has a key of one byte, and a length or a number of one.
    let [key @ 8..0x80, small @ ..0x80, ref rest @ ..] = **message else {
        return any_field(message);
    };
    let value;
    (value, *message) = match (key & 7, rest.split_at_checked(small.into())) {
        (0, _) => (FieldValue::Varint(small.into()), rest),
        (2, Some((bytes, rest))) => (FieldValue::Delimited(bytes), rest),
        _ => return any_field(message),
    };
    Ok((u32::from(key >> 3), value))
}

fn any_field<'a>(message: &mut &'a [u8]) -> Result<(u32, FieldValue<'a>), Malformed> {
    let key = u32::try_from(varint(message)?).ok().filter(|&key| key >= 8).ok_or(Malformed)?;
    let value = match key & 7 {
        0 => FieldValue::Varint(varint(message)?),
        1 => message.split_off(..8).map(|_| FieldValue::Fixed).ok_or(Malformed)?,
        2 => {
            let length = varint(message)?.try_into().map_err(|_| Malformed)?;
            FieldValue::Delimited(message.split_off(..length).ok_or(Malformed)?)
        }
        5 => message.split_off(..4).map(|_| FieldValue::Fixed).ok_or(Malformed)?,
        _ => return Err(Malformed),
    };
    Ok((key >> 3, value))
}

/// Seven bits a byte, the lowest first, up to 64.
fn varint(message: &mut &[u8]) -> Result<u64, Malformed> {
    let mut number = 0;
    for shift in (0..u64::BITS).step_by(7) {
        let byte = *message.split_off_first().ok_or(Malformed)?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return if shift == 63 && byte > 1 { Err(Malformed) } else { Ok(number) };
        }
    }
    Err(Malformed)
}

/// The messages of one repeated field, each still as bytes.
#[derive(Debug)]
pub(crate) struct Repeated {
    rest: Bytes,
    number: u32,
    left: usize,
}

impl Repeated {
    /// Checks the whole of `message`, and counts the values of its field `number`.
    pub(crate) fn find(
        message: &Bytes,
        number: u32,
        keep_going: KeepGoing,
    ) -> Result<Self, Malformed> {
        let mut left = 0;
        for_each_field(message, keep_going, |found, value| {
            left += if found == number { value.bytes().map(|_| 1)? } else { 0 };
            Ok(())
        })?;
        Ok(Self { rest: message.clone(), number, left })
    }
}

impl Iterator for Repeated {
    type Item = Bytes;

    fn next(&mut self) -> Option<Bytes> {
        self.left = self.left.checked_sub(1)?;
        let mut rest = &self.rest[..];
        let found = loop {
            if let (number, FieldValue::Delimited(bytes)) = next_field(&mut rest).ok()?
                && number == self.number
            {
                break self.rest.slice_ref(bytes);
            }
        };
        self.rest.advance(self.rest.len() - rest.len());
        Some(found)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for Repeated {}
