//! How urgent a call is.

/// Whether somebody is waiting for the answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Priority {
    /// Takes workers over from batch work.
    #[default]
    Live,
    /// Gives way to live work, but is never starved.
    Batch,
}

#[cfg(feature = "cli")]
impl Priority {
    /// As metadata and logs have it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Live => "live",
            Self::Batch => "batch",
        }
    }
}
