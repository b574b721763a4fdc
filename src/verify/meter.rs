//! Counts the checker's work and memory, since a certificate may ask for any amount of both.

use super::error::{CertificateError, Checked};

/// Units of work between questions to the caller. A unit takes some tens of nanoseconds at most.
const WORK_BETWEEN_ASKS: usize = 1 << 13;

pub(super) struct Meter<'a> {
    keep_going: &'a mut dyn FnMut() -> bool,
    work: usize,
    pub(super) spare_bytes: usize,
}

impl<'a> Meter<'a> {
    pub(super) fn new(spare_bytes: usize, keep_going: &'a mut dyn FnMut() -> bool) -> Self {
        Self { keep_going, work: 0, spare_bytes }
    }

    #[inline]
    pub(super) fn spend(&mut self, work: usize) -> Checked<()> {
        self.work += work;
        if self.work < WORK_BETWEEN_ASKS {
            return Ok(());
        }
        self.work = 0;
        if (self.keep_going)() { Ok(()) } else { Err(CertificateError::Stopped) }
    }

    /// Claims memory before it is allocated.
    pub(super) fn hold(&mut self, bytes: usize) -> Checked<()> {
        let spare = self.spare_bytes.checked_sub(bytes);
        self.spare_bytes = spare.ok_or(CertificateError::OutOfMemory)?;
        Ok(())
    }

    /// An empty list with room for `count` items.
    pub(super) fn list<T>(&mut self, count: usize) -> Checked<Vec<T>> {
        self.hold(count.saturating_mul(size_of::<T>()))?;
        Ok(Vec::with_capacity(count))
    }

    pub(super) fn filled<T: Clone>(&mut self, count: usize, item: T) -> Checked<Vec<T>> {
        self.spend(count / 8)?;
        self.hold(count.saturating_mul(size_of::<T>()))?;
        Ok(vec![item; count])
    }
}
