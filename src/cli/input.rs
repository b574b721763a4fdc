//! A file named on the command line, or standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(super) struct Input {
    /// Contest text; standard input if it is absent or `-`
    file: Option<PathBuf>,
}

impl Input {
    pub(super) fn at(path: &Path) -> Self {
        Self { file: Some(path.into()) }
    }

    /// What to call it in a message.
    pub(super) fn name(&self) -> String {
        self.path().map_or("standard input".into(), |path| path.display().to_string())
    }

    pub(super) fn open(&self) -> io::Result<Box<dyn Read + Send>> {
        Ok(match self.path() {
            Some(path) => Box::new(File::open(path)?),
            None => Box::new(io::stdin()),
        })
    }

    fn path(&self) -> Option<&Path> {
        self.file.as_deref().filter(|&path| path != "-")
    }
}
