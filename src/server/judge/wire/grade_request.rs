//! Reads a `GradeRequest`, a `GradeSubmissionRequest` or a `TestOutput`.

use bytes::Bytes;

use super::fields::{FieldValue, KeepGoing, Malformed, Repeated, for_each_field};
use super::terms::{GradeTerms, Invalid, RawTerms};
use crate::config::CallLimits;

/// Where an output's test is to be found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum TestSource {
    #[default]
    Missing,
    Input(Bytes),
    /// Of any length, as it was sent.
    Digest(Bytes),
    /// The stream's last test.
    Same,
}

/// A `TestOutput`, or the same fields of a `GradeRequest`.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct TestAndOutput {
    pub(crate) test: TestSource,
    pub(crate) output: Bytes,
    pub(crate) output_truncated: bool,
    pub(crate) answer: Bytes,
}

impl TestAndOutput {
    pub(crate) fn read(message: &Bytes, keep_going: KeepGoing) -> Result<Self, Malformed> {
        let mut this = Self::default();
        for_each_field(message, keep_going, |number, value| {
            match number {
                1 => this.test = TestSource::Input(part(message, value)?),
                2 => this.test = TestSource::Digest(part(message, value)?),
                3 => this.output = part(message, value)?,
                4 => this.output_truncated = value.switch()?,
                5 => this.answer = part(message, value)?,
                _ => {}
            }
            Ok(())
        })?;
        Ok(this)
    }
}

/// A `GradeRequest`.
#[derive(Debug)]
pub(crate) struct GradeMessage {
    pub(crate) id: String,
    pub(crate) terms: Result<GradeTerms, Invalid>,
    pub(crate) files: TestAndOutput,
}

impl GradeMessage {
    /// Any bytes give a message, though its terms may be invalid.
    pub(crate) fn read(message: &Bytes, limits: &CallLimits, keep_going: KeepGoing) -> Self {
        let (mut files, mut case_sensitive) = (TestAndOutput::default(), false);
        let (terms, scanned) = read_terms(message, keep_going, |number, value| {
            match number {
                4 => files.test = TestSource::Input(part(message, value)?),
                5 if value.switch()? => files.test = TestSource::Same,
                5 => files.test = TestSource::Missing,
                6 => files.output = part(message, value)?,
                7 => files.output_truncated = value.switch()?,
                8 => case_sensitive = value.switch()?,
                9 => files.test = TestSource::Digest(part(message, value)?),
                10 => files.answer = part(message, value)?,
                _ => {}
            }
            Ok(())
        });
        let checked =
            scanned.map_err(Invalid::from).and_then(|()| check(&terms, case_sensitive, limits));
        Self { id: terms.echoed_id(limits), terms: checked, files }
    }
}

/// A `GradeSubmissionRequest`.
#[derive(Debug)]
pub(crate) struct SubmissionMessage {
    pub(crate) id: String,
    pub(crate) terms: Result<GradeTerms, Invalid>,
    pub(crate) tests: Repeated,
}

impl SubmissionMessage {
    pub(crate) fn read(
        message: &Bytes,
        limits: &CallLimits,
        keep_going: KeepGoing,
    ) -> Result<Self, Malformed> {
        let mut case_sensitive = false;
        let (terms, scanned) = read_terms(message, keep_going, |number, value| {
            if number == 4 {
                case_sensitive = value.switch()?;
            }
            Ok(())
        });
        scanned?;
        let tests = Repeated::find(message, 5, keep_going)?;
        Ok(Self {
            id: terms.echoed_id(limits),
            terms: check(&terms, case_sensitive, limits),
            tests,
        })
    }
}

/// Reads the fields that both requests have, and gives the rest to `other`.
fn read_terms<'a>(
    message: &'a [u8],
    keep_going: KeepGoing,
    mut other: impl FnMut(u32, FieldValue<'a>) -> Result<(), Malformed>,
) -> (RawTerms<'a>, Result<(), Malformed>) {
    let mut terms = RawTerms::default();
    let scanned = for_each_field(message, keep_going, |number, value| {
        match number {
            1 => terms.id = value.text()?,
            2 => terms.door = value.number()? as i32,
            3 => terms.merge_time_limit(value)?,
            _ => other(number, value)?,
        }
        Ok(())
    });
    (terms, scanned)
}

fn check(
    terms: &RawTerms,
    case_sensitive: bool,
    limits: &CallLimits,
) -> Result<GradeTerms, Invalid> {
    let (door_rule, time_limit) = terms.check(limits)?;
    Ok(GradeTerms { door_rule, time_limit, case_sensitive })
}

fn part(message: &Bytes, value: FieldValue) -> Result<Bytes, Malformed> {
    Ok(message.slice_ref(value.bytes()?))
}
