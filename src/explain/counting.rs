//! Words for a count of cells that falls short: in all, of one colour, or between bottlenecks.

use super::picture::{Mark, Picture};
use super::words::{count, list};
use crate::verify::{Block, Checker};

/// More than these would bury the point.
const MOST_BLOCKS_TOLD: usize = 4;

/// Why `blocks` allow no walk of `steps` or more. Marks the picture to match, and adds details.
pub(super) fn shortfall(
    steps: u32,
    blocks: &[Block],
    checker: &Checker,
    picture: &mut Picture,
    details: &mut Vec<String>,
) -> String {
    let is_light = |cell| picture.is_light(checker.cells.position(cell));
    // The light cells and the dark ones of a block, without its entry.
    let colours = |&Block { entry, colours: [like, unlike], .. }: &Block| {
        if is_light(entry) { [like, unlike] } else { [unlike, like] }
    };
    let [light, dark] =
        blocks.iter().map(colours).fold([1, 0], |sum, each| [sum[0] + each[0], sum[1] + each[1]]);
    let walk = format!("a walk of {}", count(steps, "step"));
    if light + dark <= steps {
        let (needed, usable) = (u64::from(steps) + 1, light + dark);
        return match unusable(picture) {
            None => format!("{walk} needs {needed} cells, and only {usable} are open"),
            Some((lost, why)) => format!(
                "{walk} needs {needed} cells, and only {usable} of the {} open ones are usable ({why})",
                usable + lost
            ),
        };
    }
    let needed = [steps / 2 + 1, steps.div_ceil(2)];
    if light < needed[0] || dark < needed[1] {
        picture.is_checkered = true;
        let why = unusable(picture).map(|(_, why)| format!(" ({why})")).unwrap_or_default();
        return format!(
            "{walk} alternates colours, so it needs {} and {} dark, but {light} light and {dark} dark are usable{why}",
            count(needed[0], "light cell"),
            needed[1]
        );
    }

    let mut wasteful: Vec<_> = blocks.iter().rev().filter(|block| waste(block) > 0).collect();
    wasteful.sort_by_key(|block| std::cmp::Reverse(waste(block)));
    for &block in wasteful.iter().take(MOST_BLOCKS_TOLD) {
        let [light, dark] = colours(block);
        let [entry, exit] = [block.entry, block.exit].map(|cell| {
            let (row, column) = checker.cells.position(cell);
            let colour = if is_light(cell) { "light" } else { "dark" };
            format!("row {}, column {} ({colour})", row + 1, column + 1)
        });
        details.push(format!(
            "From {entry} to {exit} it has at most {} steps, since it can step on only {} and {dark} dark.",
            block.most_steps(),
            count(light, "light cell")
        ));
    }
    if let Some(more) = wasteful.len().checked_sub(MOST_BLOCKS_TOLD).filter(|&more| more > 0) {
        details.push(format!(
            "Cells are lost in the same way in {}.",
            count(more as u32, "more part")
        ));
    }
    for cell in wasteful.iter().flat_map(|block| [block.entry, block.exit]) {
        let position = checker.cells.position(cell);
        if picture.maze.letter(position) == '.' {
            picture.set_mark(position, Mark::Bottleneck);
        }
    }
    picture.is_checkered = true;
    let lost: u32 = wasteful.into_iter().map(waste).sum();
    format!(
        "a walk alternates colours in each part between the cells that it must pass, so it misses at least {lost} of the {} usable cells and has at most {}",
        light + dark,
        count(light + dark - lost - 1, "step")
    )
}

/// The cells of a block that no one walk can take.
fn waste(block: &Block) -> u32 {
    block.colours[0] + block.colours[1] - block.most_steps()
}

/// How many open cells are unusable, and why, if any are.
pub(super) fn unusable(picture: &Picture) -> Option<(u32, String)> {
    let causes = [
        (Mark::WalledOff, "walled off"),
        (Mark::DeadEnd, "in a dead end"),
        (Mark::TooFar, "too far out of the way"),
    ];
    let causes = causes.map(|(mark, cause)| (picture.marked(mark), cause));
    let told = causes.iter().filter(|cause| cause.0 > 0).map(|&(number, cause)| {
        format!("{number} {} {cause}", if number == 1 { "is" } else { "are" })
    });
    let lost = causes.iter().map(|cause| cause.0).sum();
    (lost > 0).then(|| (lost, list(&told.collect::<Vec<_>>(), "and")))
}
