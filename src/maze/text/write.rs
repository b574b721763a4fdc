//! Writes contest text in its one clean form.

use std::borrow::Borrow;
use std::io::{self, Write};

use crate::maze::Case;

/// Writes the cases and the final `0 0 0`.
pub(crate) fn write_test(
    cases: impl IntoIterator<Item = impl Borrow<Case>>,
    mut out: impl Write,
) -> io::Result<()> {
    for case in cases {
        let (maze, steps) = (case.borrow().maze(), case.borrow().steps());
        write!(out, "{} {} {steps}\n{maze}", maze.rows(), maze.columns())?;
    }
    writeln!(out, "0 0 0")?;
    out.flush()
}
