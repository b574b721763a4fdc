//! A folder of tests and submissions, for `tempter grade`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Child;

use tempfile::TempDir;

use crate::run::{Ended, tempter};

pub(crate) struct Contest(TempDir);

impl Contest {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub(crate) fn start_grading(&self, arguments: &str) -> Child {
        tempter(&["grade"]).args(arguments.split_whitespace()).current_dir(&self.0).spawn().unwrap()
    }

    pub(crate) fn grade(&self, arguments: &str) -> Ended {
        Ended::of(self.start_grading(arguments))
    }
}
