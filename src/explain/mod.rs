//! Answers for people: a NO in words and numbers, made from its certificate, and pictures of walks
//! and marked mazes, as text and as SVG.

mod counting;
mod lengths;
mod narrator;
mod picture;
mod reach;
#[cfg(feature = "cli")]
mod svg;
#[cfg(test)]
mod tests;
mod words;

pub(crate) use narrator::Explanation;
#[cfg(feature = "cli")]
pub(crate) use picture::Picture;
