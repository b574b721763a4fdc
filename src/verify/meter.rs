//! Counts the checker's work and memory, since a certificate may ask for any amount of both.

use super::error::{CertificateError, Checked};

/// Units of work between questions to the caller. A unit takes some tens of nanoseconds at most.
const WORK_BETWEEN_ASKS: usize = 1 << 13;
/// It also asks whenever the memory held passes the most that it has told by this much.
const BYTES_BETWEEN_ASKS: usize = 256 << 10;

/// Is told the bytes held, and says whether to go on.
pub(crate) type Overseer<'a> = &'a mut dyn FnMut(usize) -> bool;

pub(super) struct Meter<'a> {
    overseer: Overseer<'a>,
    work: usize,
    memory: usize,
    most_told: usize,
    pub(super) spare_bytes: usize,
}

impl<'a> Meter<'a> {
    pub(super) fn new(memory: usize, overseer: Overseer<'a>) -> Self {
        Self { overseer, work: 0, memory, most_told: 0, spare_bytes: memory }
    }

    #[inline]
    pub(super) fn spend(&mut self, work: usize) -> Checked<()> {
        self.work += work;
        if self.work < WORK_BETWEEN_ASKS {
            return Ok(());
        }
        self.work = 0;
        self.ask()
    }

    /// Claims memory before it is allocated.
    pub(super) fn hold(&mut self, bytes: usize) -> Checked<()> {
        let spare = self.spare_bytes.checked_sub(bytes);
        self.spare_bytes = spare.ok_or(CertificateError::OutOfMemory)?;
        let untold = (self.memory - self.spare_bytes).saturating_sub(self.most_told);
        if untold >= BYTES_BETWEEN_ASKS { self.ask() } else { Ok(()) }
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

    fn ask(&mut self) -> Checked<()> {
        let held = self.memory - self.spare_bytes;
        self.most_told = self.most_told.max(held);
        if (self.overseer)(held) { Ok(()) } else { Err(CertificateError::Stopped) }
    }
}
