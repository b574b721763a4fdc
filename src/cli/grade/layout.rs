//! Finds the tests and the submissions, and names them.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fmt::{Display, Write};
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use alphanumeric_sort::sort_slice_by_str_key;
use walkdir::{DirEntry, WalkDir};

use crate::cli::exit::{self, Stop};

/// Past these, a count stands for the rest.
const MOST_WARNINGS: usize = 20;

pub(super) struct Layout {
    pub(super) tests: Vec<Test>,
    pub(super) submissions: Vec<Submission>,
}

pub(super) struct Test {
    /// Its path within the folder of tests, without `.in`.
    pub(super) name: String,
    pub(super) input: PathBuf,
    /// Where its output is within a submission's folder. `None` if each submission is one file.
    output: Option<PathBuf>,
}

pub(super) struct Submission {
    pub(super) name: String,
    path: PathBuf,
}

impl Test {
    pub(super) fn unreadable(&self, error: &io::Error) -> String {
        format!("{}: {error}", self.input.display())
    }

    /// The jury's `NAME.ans`. A missing one is empty, and so says nothing.
    pub(super) fn read_answer(&self) -> Result<Vec<u8>, String> {
        let path = self.input.with_extension("ans");
        match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            read => read.map_err(|error| format!("{}: {error}", path.display())),
        }
    }
}

impl Submission {
    /// `None` if the output is missing.
    pub(super) fn open(&self, test: &Test) -> io::Result<Option<File>> {
        let opened = match &test.output {
            None => File::open(&self.path),
            // Opening a named pipe that somebody left in their folder would wait for ever.
            Some(output) => {
                let path = self.path.join(output);
                fs::metadata(&path).and_then(|found| match found.is_file() {
                    true => File::open(path),
                    false => Err(io::Error::other("it is not a regular file")),
                })
            }
        };
        match opened {
            Err(e) if matches!(e.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                Ok(None)
            }
            opened => opened.map(Some),
        }
    }
}

impl Layout {
    /// Warns of each file that will be left out. Both lists are in the order in which people
    /// number files.
    pub(super) fn find(tests: &Path, submissions: &[PathBuf]) -> Result<Self, Stop> {
        let mut warnings = Warnings::default();
        let mut layout = match fs::metadata(tests).map_err(failed_at(tests))?.is_dir() {
            true => Self::of_folders(tests, submissions, &mut warnings)?,
            false => Self::of_one_test(tests, submissions, &mut warnings)?,
        };
        warnings.print();
        sort_slice_by_str_key(&mut layout.submissions, |submission| &submission.name);
        Ok(layout)
    }

    fn of_one_test(
        test: &Path,
        outputs: &[PathBuf],
        warnings: &mut Warnings,
    ) -> Result<Self, Stop> {
        if outputs.iter().all(|output| output.is_dir()) {
            return Err(Stop::Refused(
                "with one test file, name each output: tempter grade 1.in ann.out bob.out; for \
                 folders of submissions, name the folder of tests"
                    .into(),
            ));
        }
        for output in outputs.iter().filter(|output| matches!(output.try_exists(), Ok(false))) {
            warnings.add(output, "there is no such file, which counts as an empty output");
        }
        let name = name_of(test.file_stem().unwrap_or_default());
        let submission = |path: &PathBuf| Submission { name: name_of(path), path: path.clone() };
        Ok(Self {
            tests: vec![Test { name, input: test.into(), output: None }],
            submissions: outputs.iter().map(submission).collect(),
        })
    }

    fn of_folders(
        tests: &Path,
        folders: &[PathBuf],
        warnings: &mut Warnings,
    ) -> Result<Self, Stop> {
        let mut layout = Self { tests: find_tests(tests, warnings)?, submissions: Vec::new() };
        for folder in folders {
            fs::metadata(folder).map_err(failed_at(folder))?;
            if !layout.add_submissions(folder, folders.len() > 1, warnings) {
                let test = &layout.tests[0];
                let expected =
                    folder.join("SUBMISSION").join(test.output.as_deref().unwrap_or(tests));
                return Err(Stop::Refused(format!(
                    "no output in {} matches any test; for the test {}, each submission should \
                     have {}",
                    folder.display(),
                    test.input.display(),
                    expected.display(),
                )));
            }
        }
        Ok(layout)
    }

    /// False if no output in `folder` matches any test.
    fn add_submissions(&mut self, folder: &Path, has_peers: bool, warnings: &mut Warnings) -> bool {
        let outputs: HashSet<_> = self.tests.iter().filter_map(|it| it.output.as_deref()).collect();
        let mut has_match = false;
        // A link in a submission could lead anywhere, so the walk goes no deeper than it must.
        let deepest = 1 + outputs.iter().map(|output| output.iter().count()).max().unwrap_or(0);
        for entry in walk(folder, deepest) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    warnings.add_unreadable(&error);
                    continue;
                }
            };
            let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
            let mut parts = path.strip_prefix(folder).unwrap_or(path).iter();
            let submission = parts.next().unwrap_or_default();
            match entry.depth() {
                1 if is_folder => {
                    let name = if has_peers { name_of(path) } else { name_of(submission) };
                    self.submissions.push(Submission { name, path: path.into() });
                }
                1 => warnings.add(path, "ignored, since a submission is a folder"),
                depth if is_folder && depth < deepest => {}
                _ if outputs.contains(parts.as_path()) => has_match = true,
                _ => warnings.add(path, "ignored, since it is no test's NAME.out"),
            }
        }
        has_match
    }
}

fn find_tests(folder: &Path, warnings: &mut Warnings) -> Result<Vec<Test>, Stop> {
    let mut tests = Vec::new();
    for entry in walk(folder, usize::MAX) {
        let input = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => entry.into_path(),
            // Grading on the other tests alone would accept too much.
            Err(error) if error.path().is_none_or(|path| is_test(path) || path.is_dir()) => {
                if error.loop_ancestor().is_some() {
                    continue;
                }
                return Err(Stop::Failed(error.to_string()));
            }
            Err(error) => {
                warnings.add_unreadable(&error);
                continue;
            }
        };
        if is_test(&input) {
            let within = input.strip_prefix(folder).unwrap_or(&input);
            let (name, output) = (name_of(within.with_extension("")), within.with_extension("out"));
            tests.push(Test { name, input, output: Some(output) });
        }
    }
    if tests.is_empty() {
        return Err(Stop::Refused(format!(
            "{} holds no test; a test is NAME.in",
            folder.display()
        )));
    }
    sort_slice_by_str_key(&mut tests, |test| &test.name);
    Ok(tests)
}

fn is_test(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("in"))
}

/// All that is below `folder`, but for what tools hide there, as in `.git` or `__MACOSX/._1.in`.
fn walk(folder: &Path, depth: usize) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> {
    let is_hidden = |name: &OsStr| name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX";
    let entries = WalkDir::new(folder).min_depth(1).max_depth(depth).follow_links(true).into_iter();
    entries.filter_entry(move |entry| !is_hidden(entry.file_name()))
}

/// Bytes that are not UTF-8 are spelled out, so that no two files share a name.
fn name_of(path: impl AsRef<OsStr>) -> String {
    let mut name = String::new();
    for chunk in path.as_ref().as_encoded_bytes().utf8_chunks() {
        let _ = write!(name, "{}{}", chunk.valid(), chunk.invalid().escape_ascii());
    }
    name
}

fn failed_at(path: &Path) -> impl Fn(io::Error) -> Stop {
    move |error| Stop::Failed(format!("{}: {error}", path.display()))
}

#[derive(Default)]
struct Warnings {
    first: Vec<String>,
    more: usize,
}

impl Warnings {
    fn add(&mut self, path: &Path, cause: impl Display) {
        if self.first.len() < MOST_WARNINGS {
            self.first.push(format!("{}: {cause}", path.display()));
        } else {
            self.more += 1;
        }
    }

    fn add_unreadable(&mut self, error: &walkdir::Error) {
        let cause = error.io_error().map_or("its links form a loop".into(), ToString::to_string);
        self.add(error.path().unwrap_or(Path::new("a folder")), cause);
    }

    fn print(mut self) {
        alphanumeric_sort::sort_str_slice(&mut self.first);
        self.first.extend((self.more > 0).then(|| format!("and {} more like these", self.more)));
        self.first.iter().for_each(|it| exit::say(format_args!("tempter: warning: {it}")));
    }
}
