//! The cases that are one change smaller than a given one.

use std::iter;
use std::ops::Range;

use super::draft::Draft;
use super::size::Size;
use crate::maze::Case;

/// Each has fewer cells, or fewer open cells, or fewer steps. The boldest changes come first. No
/// side falls below 2, which a contest's program may rely on.
pub(crate) fn smaller_cases(case: &Case) -> impl Iterator<Item = Case> {
    let (draft, steps) = (Draft::of(case.maze()), case.steps() as usize);
    let (Size { rows, columns }, open_cells) = (draft.size, draft.open_cells());
    let cuts = bands(rows).map(|band| (band, 0..0)).chain(bands(columns).map(|band| (0..0, band)));
    let whole = draft.clone();
    let cropped = cuts.filter_map(move |(rows, columns)| without(&whole, rows, columns));
    let whole = draft.clone();
    let walled = (0..rows * columns).filter_map(move |cell| {
        let mut walled = (whole.open[cell] && !whole.is_end(cell)).then(|| whole.clone())?;
        walled.wall_up(cell);
        Some(walled)
    });
    // A walk loses about as many steps as the maze loses cells, or none if it kept away from them.
    let with_steps = move |smaller: Draft| {
        let lost = open_cells.saturating_sub(smaller.open_cells());
        let mut fewer = vec![0, 1, 2, lost.saturating_sub(1), lost, lost + 1];
        fewer.sort_unstable();
        fewer.dedup();
        let choices = fewer.into_iter().filter(move |&fewer| fewer < steps);
        choices.map(move |fewer| smaller.case(steps - fewer))
    };
    let shorter = [steps / 2, steps.saturating_sub(2), steps - 1].into_iter().filter(|&it| it > 0);
    let shorter = shorter.map(move |steps| draft.case(steps));
    cropped.flat_map(with_steps).chain(shorter).chain(walled.flat_map(with_steps))
}

/// Runs of rows or columns to take out: halves, then quarters, and at last single ones.
fn bands(side: usize) -> impl Iterator<Item = Range<usize>> {
    let widths = iter::successors(Some(side / 2), |width| Some(width / 2));
    let widths = widths.take_while(|&width| width > 0).filter(move |width| side - width >= 2);
    widths.flat_map(move |width| (0..=side - width).step_by(width).map(move |at| at..at + width))
}

/// `S` and `D` move out of what goes. `None` if they then meet.
fn without(draft: &Draft, rows: Range<usize>, columns: Range<usize>) -> Option<Draft> {
    let size =
        Size { rows: draft.size.rows - rows.len(), columns: draft.size.columns - columns.len() };
    let close_up = |at: usize, gone: &Range<usize>, side: usize| {
        (at - (at.clamp(gone.start, gone.end) - gone.start)).min(side - 1)
    };
    let [start, door] = [draft.start, draft.door].map(|cell| {
        let (row, column) = draft.position(cell);
        close_up(row, &rows, size.rows) * size.columns + close_up(column, &columns, size.columns)
    });
    let is_kept = |&cell: &usize| {
        let (row, column) = draft.position(cell);
        !rows.contains(&row) && !columns.contains(&column)
    };
    let mut open: Vec<_> =
        (0..draft.size.cells()).filter(is_kept).map(|it| draft.open[it]).collect();
    (open[start], open[door]) = (true, true);
    (start != door).then_some(Draft { size, open, start, door })
}
