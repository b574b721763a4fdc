//! A short piece of somebody's text that is safe to print.

use std::fmt;

/// The first few characters of a text. `Display` quotes them and escapes all that cannot be seen.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Excerpt {
    text: String,
    is_cut: bool,
}

impl Excerpt {
    const MOST_CHARACTERS: usize = 32;
}

/// Takes at most one character more than it keeps, so the text may be endless.
impl FromIterator<char> for Excerpt {
    fn from_iter<I: IntoIterator<Item = char>>(letters: I) -> Self {
        let mut letters = letters.into_iter().fuse();
        let text = letters.by_ref().take(Self::MOST_CHARACTERS).collect();
        Self { text, is_cut: letters.next().is_some() }
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}{}", self.text, if self.is_cut { "..." } else { "" })
    }
}
