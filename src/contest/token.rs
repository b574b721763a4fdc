//! Splits an untrusted output into answers, in flat memory.

use std::io::Read;
use std::iter;

use crate::maze::text::{Excerpt, Scanner};

/// How to read an output. Start from `Comparison::default()`, which sets neither field.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Comparison {
    /// `No` is not `NO`.
    pub case_sensitive: bool,
    /// The output was cut for its length, and so cannot be accepted.
    pub truncated: bool,
}

pub(super) enum Token {
    Answer {
        is_yes: bool,
    },
    Junk(Excerpt),
    /// White space other than one line feed after each answer, where that is asked for.
    Spacing,
    End,
}

/// As C's `isspace`, which is how judges split an output.
fn is_space(letter: char) -> bool {
    matches!(letter, ' ' | '\t'..='\r')
}

/// As [`read_token`], for a token that must fill its line.
pub(super) fn read_line(text: &mut Scanner<impl Read>, how: Comparison) -> Token {
    if text.peek().is_some_and(is_space) {
        return Token::Spacing;
    }
    match read_token(text, how) {
        Token::Answer { .. } if text.next_if(|letter| letter == '\n').is_none() => Token::Spacing,
        token => token,
    }
}

/// Takes `YES` or `NO` before a line feed without branching on which it is, which cannot be foreseen.
#[inline]
fn read_usual_answer(text: &mut Scanner<impl Read>) -> Option<bool> {
    let &next = text.ahead().as_bytes().first_chunk::<4>()?;
    let (is_yes, is_no) = (next == *b"YES\n", next[..3] == *b"NO\n");
    (is_yes | is_no).then(|| {
        text.next_run(2 + usize::from(is_yes), |_| true);
        is_yes
    })
}

#[inline]
pub(super) fn read_token(text: &mut Scanner<impl Read>, how: Comparison) -> Token {
    let Some(first) = text.skip(is_space) else { return Token::End };
    if let Some(is_yes) = read_usual_answer(text) {
        return Token::Answer { is_yes };
    }
    read_any_token(text, first, how)
}

/// `first` is the token's first letter, which is still to be taken.
fn read_any_token(text: &mut Scanner<impl Read>, first: char, how: Comparison) -> Token {
    let is_yes = first.eq_ignore_ascii_case(&'Y');
    let word = if is_yes { "YES" } else { "NO" };
    let mut taken = ['\0'; 3];
    let mut length = 0;
    for expected in word.chars() {
        let fits = |letter: char| {
            letter == expected || !how.case_sensitive && letter.eq_ignore_ascii_case(&expected)
        };
        let Some(letter) = text.next_if(fits) else { break };
        taken[length] = letter;
        length += 1;
    }
    match text.peek() {
        next if length == word.len() && next.is_none_or(is_space) => Token::Answer { is_yes },
        // The cut, not the contestant, spoiled this one.
        None if how.truncated => Token::End,
        _ => {
            let rest = iter::from_fn(|| text.next_if(|letter| !is_space(letter)));
            Token::Junk(taken[..length].iter().copied().chain(rest).collect())
        }
    }
}
