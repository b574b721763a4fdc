//! Rows as a table for people, as CSV or as JSON.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};

use comfy_table::{Table, presets};

use super::arguments::GradeArguments;
use super::scorecard::Scorecard;
use crate::cli::exit::one_line;

const CSV_HEADER: [&str; 7] =
    ["submission", "outcome", "tests_passed", "tests_total", "test", "first_wrong_case", "message"];

pub(super) enum Sheet<W: Write> {
    /// Printed at the end, when the columns' widths are known.
    Table(Box<Table>, W),
    Csv(Box<csv::Writer<W>>),
    Json(BufWriter<W>),
}

impl<W: Write> Sheet<W> {
    pub(super) fn start(arguments: &GradeArguments, mut out: W) -> io::Result<Self> {
        if arguments.json {
            return Ok(Self::Json(BufWriter::with_capacity(64 << 10, out)));
        }
        if arguments.csv {
            if arguments.bom {
                out.write_all("\u{feff}".as_bytes())?;
            }
            let mut writer = csv::Writer::from_writer(out);
            writer.write_record(CSV_HEADER).map_err(io_error)?;
            return Ok(Self::Csv(Box::new(writer)));
        }
        let mut table = Table::new();
        table.load_style(presets::NOTHING);
        table.set_header(["submission", "outcome", "passed", "test", "message"]);
        table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
        Ok(Self::Table(Box::new(table), out))
    }

    pub(super) fn add(&mut self, row: &Scorecard) -> io::Result<()> {
        let deciding = row.deciding_test();
        let (test, message) = deciding.map_or(("", ""), |test| (test.test, test.message));
        match self {
            Self::Table(table, _) => {
                let outcome = row.outcome.to_lowercase().replace('_', " ");
                let passed = format!("{}/{}", row.tests_passed, row.tests_total);
                let cells = [row.submission, &outcome, &passed, test, message];
                table.add_row(cells.map(|cell| one_line(cell).replace('\n', "")));
                Ok(())
            }
            Self::Csv(writer) => {
                let (passed, total) = (row.tests_passed, row.tests_total);
                let case = deciding.and_then(|test| test.first_wrong_case);
                let [submission, test, message] = [row.submission, test, message].map(as_text);
                let record = (submission, row.outcome, passed, total, test, case, message);
                writer.serialize(record).map_err(io_error)
            }
            Self::Json(out) => {
                serde_json::to_writer(&mut *out, row)?;
                out.write_all(b"\n")
            }
        }
    }

    /// Whether rows are printed as they come.
    pub(super) fn is_streamed(&self) -> bool {
        !matches!(self, Self::Table(..))
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Table(..) => Ok(()),
            Self::Csv(writer) => writer.flush(),
            Self::Json(out) => out.flush(),
        }
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        match &mut self {
            Self::Table(table, out) => out.write_all((table.trim_fmt() + "\n").as_bytes()),
            _ => self.flush(),
        }
    }
}

/// A spreadsheet would run a cell that begins like a formula; a leading apostrophe keeps it text.
fn as_text(cell: &str) -> Cow<'_, str> {
    let starts = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    match cell.starts_with(char::is_control) || cell.trim_start().starts_with(starts) {
        true => format!("'{cell}").into(),
        false => cell.into(),
    }
}

/// Keeps the kind, by which a closed pipe is known.
fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
