//! What a line of results says of its case, and whether that holds.

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::cli::show::CheckLimits;
use crate::maze::text::Excerpt;
use crate::maze::{Case, Move, Walk};
use crate::verify::{Certificate, CertificateError};

pub(super) enum Claim {
    Yes(Walk),
    No(Certificate),
    /// The line alone settles it.
    Settled(Standing),
}

pub(super) enum Standing {
    Yes,
    No,
    Refused(String),
    Unchecked(String),
}

#[derive(Deserialize)]
#[serde(expecting = "a JSON object, as `solve --json` prints")]
struct Keys<C> {
    case: u64,
    verdict: String,
    path: Option<String>,
    certificate: Option<C>,
}

impl Claim {
    /// With its case's number. A malformed certificate costs only its own case.
    pub(super) fn parse(line: &str) -> serde_json::Result<(u64, Self)> {
        let keys = match serde_json::from_str::<Keys<Certificate>>(line) {
            Ok(keys) => keys,
            Err(flaw) => {
                let keys = serde_json::from_str::<Keys<IgnoredAny>>(line)?;
                let cause = format!("the certificate is malformed: {}", cause_of(&flaw));
                return Ok((keys.case, Self::Settled(Standing::Refused(cause))));
            }
        };
        let unchecked = |cause: &str| Self::Settled(Standing::Unchecked(cause.into()));
        let claim = match (keys.verdict.as_str(), keys.path, keys.certificate) {
            ("YES", Some(path), _) => match path.chars().map(to_move).collect() {
                Some(walk) => Self::Yes(walk),
                None => {
                    Self::Settled(Standing::Refused("the path is not all U, D, L and R".into()))
                }
            },
            ("YES", None, _) => unchecked("the YES has no path"),
            ("NO", _, Some(certificate)) => Self::No(certificate),
            ("NO", _, None) => unchecked("the NO has no certificate"),
            (other, ..) => {
                unchecked(&format!("the verdict is {}", Excerpt::from_iter(other.chars())))
            }
        };
        Ok((keys.case, claim))
    }

    pub(super) fn check(self, case: &Case, limits: CheckLimits) -> Standing {
        match self {
            Self::Yes(walk) => match walk.check(case) {
                Ok(()) => Standing::Yes,
                Err(cause) => Standing::Refused(cause.to_string()),
            },
            Self::No(proof) => match proof.check_while(case, limits.memory, limits.keep_going()) {
                Ok(()) => Standing::No,
                Err(CertificateError::Refused(cause)) => Standing::Refused(cause),
                Err(CertificateError::Stopped) => Standing::Unchecked("it met --time-limit".into()),
                Err(CertificateError::OutOfMemory) => {
                    Standing::Unchecked("it met --memory-limit".into())
                }
            },
            Self::Settled(standing) => standing,
        }
    }
}

fn to_move(letter: char) -> Option<Move> {
    Move::ALL.into_iter().find(|direction| direction.letter() == letter)
}

/// serde's message, which may quote any amount of the input, cut short and with no line number.
pub(super) fn cause_of(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    format!("{}, at column {}", &cause[..cause.floor_char_boundary(200)], error.column())
}
