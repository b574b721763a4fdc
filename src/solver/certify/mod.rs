//! Writes down the arguments behind a NO, on request, as a certificate.
//!
//! Writing spends no nodes, so the engines take the same turns with and without it.

mod size;
mod tree_log;

pub use size::LeftOut;
use size::{SizeAccount, numbers_in};
pub(super) use tree_log::TreeLog;

use super::budget::Budget;
use crate::verify::Certificate;
use crate::verify::certificate::Argument;

/// The arguments so far. The default keeps nothing, and costs nothing.
#[derive(Default)]
pub(super) struct Transcript {
    arguments: Option<Result<Vec<Argument>, LeftOut>>,
    size: SizeAccount,
}

impl Transcript {
    pub(super) fn new(is_wanted: bool) -> Self {
        // The checker stops at the argument that settles the case, so these serve every case.
        let opening = || Ok(vec![Argument::Parity, Argument::Distance, Argument::Blocks]);
        Self { arguments: is_wanted.then(opening), size: SizeAccount::default() }
    }

    pub(super) fn is_kept(&self) -> bool {
        matches!(self.arguments, Some(Ok(_)))
    }

    /// Adds the argument that `write` makes, which is not called unless it is wanted.
    pub(super) fn record(
        &mut self,
        budget: &mut Budget,
        write: impl FnOnce() -> Result<Argument, LeftOut>,
    ) {
        let Some(Ok(arguments)) = &mut self.arguments else { return };
        let written = write().and_then(|argument| {
            self.size.take(numbers_in(&argument), budget)?;
            arguments.push(argument);
            Ok(())
        });
        if let Err(cause) = written {
            self.arguments = Some(Err(cause));
            self.size.give_back_all(budget);
        }
    }

    /// Adds arguments that hold no numbers.
    pub(super) fn note(&mut self, plain: impl IntoIterator<Item = Argument>) {
        if let Some(Ok(arguments)) = &mut self.arguments {
            arguments.extend(plain);
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.size.bytes()
    }

    pub(super) fn into_certificate(self) -> Option<Result<Certificate, LeftOut>> {
        self.arguments.map(|arguments| arguments.map(Certificate::new))
    }
}
