//! Finds a key in the environment or the file, and says where a bad one stands.
//!
//! No message quotes a line of the file, in case someone has put a secret there.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Error, Result, anyhow, bail};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// Reads a file as editors save it, with or without a byte-order mark.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// Whether `word` is safe to print as a key, even a misspelt one. A pasted token is not.
fn looks_like_key(word: &str) -> bool {
    let rest = word.strip_prefix(|first: char| first.is_ascii_alphabetic());
    let fits = |letter| matches!(letter, 'a'..='z' | '_' | '-' | '.');
    word.len() < 32 && rest.is_some_and(|rest| rest.chars().all(fits))
}

#[derive(Clone, Copy)]
struct SourceFile<'a> {
    path: &'a Path,
    text: &'a str,
}

impl SourceFile<'_> {
    fn lines_before(&self, offset: usize) -> usize {
        self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    fn place(&self, offset: usize) -> String {
        format!("{}, line {}", self.path.display(), self.lines_before(offset) + 1)
    }

    /// Adds the key to the parser's words, and any character that only looks like one of TOML's.
    fn explain(&self, error: &toml::de::Error) -> Error {
        let offset = error.span().map_or(0, |span| span.start);
        let line = self.text.lines().nth(self.lines_before(offset)).unwrap_or_default();
        let code = line.split('#').next().unwrap_or_default();
        // Signs that end a word are Base64's padding.
        let key = code.trim_end().trim_end_matches('=').split_once('=');
        let key = key.map(|(key, _)| key.trim()).filter(|key| looks_like_key(key));
        let key = key.map(|key| format!("{key}: ")).unwrap_or_default();
        let stray = code.chars().find(|letter| !letter.is_ascii()).map(|letter| {
            let what = if letter.is_whitespace() { "a special space" } else { "not ASCII" };
            format!("; the line has {letter:?}, which is {what}")
        });
        anyhow!("{}: {key}{}{}", self.place(offset), error.message(), stray.unwrap_or_default())
    }
}

/// The whole file, from which sections are taken until only unknown ones are left.
pub(super) struct Document<'a> {
    root: Section<'a>,
    warnings: Vec<String>,
}

impl<'a> Document<'a> {
    pub(super) fn parse(path: Option<&'a Path>, text: &'a str) -> Result<Self> {
        let file = SourceFile { path: path.unwrap_or(Path::new("")), text };
        let table = DeTable::parse(text).map_err(|error| file.explain(&error))?;
        let root = Section::new(file, String::new(), 0, table.into_inner());
        Ok(Self { root, warnings: Vec::new() })
    }

    /// Whatever can be made of a text that may not be TOML throughout.
    pub(super) fn recover(path: Option<&'a Path>, text: &'a str) -> Self {
        let file = SourceFile { path: path.unwrap_or(Path::new("")), text };
        let table = DeTable::parse_recoverable(text).0.into_inner();
        Self { root: Section::new(file, String::new(), 0, table), warnings: Vec::new() }
    }

    /// Takes a section, which may be absent.
    pub(super) fn take(&mut self, name: &'static str) -> Result<Section<'a>> {
        let section = match self.root.take(name) {
            Some(value) => self.root.nested(name, value)?,
            None => Section::new(self.root.file, format!("{name}."), 0, DeTable::default()),
        };
        Ok(Section { reads_environment: true, ..section })
    }

    /// Lets `read` take the keys of a section, and refuses any that are left.
    pub(super) fn section<T>(
        &mut self,
        name: &'static str,
        read: impl FnOnce(&mut Section<'a>) -> Result<T>,
    ) -> Result<T> {
        let mut section = self.take(name)?;
        let settings = read(&mut section)?;
        section.refuse_unknown_keys()?;
        // Not an error: Kubernetes sets variables named after each service, such as TEMPTER_POOL_PORT.
        for (name, _) in env::vars_os() {
            let name = name.to_string_lossy();
            let is_known = section.known.iter().any(|key| section.variable(key) == name);
            if name.starts_with(&section.variable("")) && !is_known {
                self.warnings.push(format!("the variable {name:?} names no setting"));
            }
        }
        Ok(settings)
    }

    /// Refuses unknown sections, and gives the warnings.
    pub(super) fn finish(self) -> Result<Vec<String>> {
        self.root.refuse_unknown_keys()?;
        Ok(self.warnings)
    }
}

/// One table of the file.
pub(super) struct Section<'a> {
    file: SourceFile<'a>,
    /// What stands before each key in its full name, such as `server.`.
    prefix: String,
    offset: usize,
    table: DeTable<'a>,
    known: Vec<&'static str>,
    reads_environment: bool,
}

impl<'a> Section<'a> {
    fn new(file: SourceFile<'a>, prefix: String, offset: usize, table: DeTable<'a>) -> Self {
        Self { file, prefix, offset, table, known: Vec::new(), reads_environment: false }
    }

    pub(super) fn get<T>(
        &mut self,
        key: &'static str,
        parse: impl Fn(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get_from(key, |text, _| parse(text))
    }

    /// Reads the file that a key names: relative to the configuration file, if it stands there.
    pub(super) fn get_file<T>(
        &mut self,
        key: &'static str,
        read: impl Fn(&Path) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get_from(key, |text, folder| read(&folder.join(text)))
    }

    /// The tables of `[[section.key]]`.
    pub(super) fn entries(&mut self, key: &'static str) -> Result<Vec<Result<Self>>> {
        let Some(value) = self.take(key) else { return Ok(Vec::new()) };
        let place = self.file.place(value.span().start);
        let DeValue::Array(tables) = value.into_inner() else {
            bail!("{place}: write each entry under [[{}{key}]], in double brackets", self.prefix);
        };
        Ok(tables.into_iter().map(|table| self.nested(key, table)).collect())
    }

    /// Says where this table stands, for a fault of its keys together.
    pub(super) fn fault(&self, cause: &str) -> Error {
        let name = self.prefix.trim_end_matches('.');
        match self.file.text {
            "" => anyhow!("{name}: {cause}"),
            _ => anyhow!("{}: {name}: {cause}", self.file.place(self.offset)),
        }
    }

    fn get_from<T>(
        &mut self,
        key: &'static str,
        parse: impl Fn(&str, PathBuf) -> Result<T>,
    ) -> Result<Option<T>> {
        let in_file = self.take(key);
        let variable = self.variable(key);
        if self.reads_environment
            && let Some(text) = env::var_os(&variable).filter(|text| !text.is_empty())
        {
            return parse(text.to_string_lossy().trim(), PathBuf::new())
                .map(Some)
                .context(variable);
        }
        let Some(value) = in_file else { return Ok(None) };
        let place = format!("{}: {}{key}", self.file.place(value.span().start), self.prefix);
        let text = match value.get_ref() {
            DeValue::String(text) => text.to_string(),
            DeValue::Integer(number) => number.to_string(),
            DeValue::Float(number) => number.to_string(),
            DeValue::Boolean(switch) => switch.to_string(),
            other => bail!("{place}: expected one value, not this {}", other.type_str()),
        };
        let folder = self.file.path.parent().unwrap_or(Path::new(""));
        parse(&text, folder.to_owned()).map(Some).context(place)
    }

    fn take(&mut self, key: &'static str) -> Option<Spanned<DeValue<'a>>> {
        self.known.push(key);
        self.table.remove(key)
    }

    fn nested(&self, key: &str, value: Spanned<DeValue<'a>>) -> Result<Self> {
        let (name, offset) = (format!("{}{key}", self.prefix), value.span().start);
        match value.into_inner() {
            DeValue::Table(table) => Ok(Self::new(self.file, name + ".", offset, table)),
            _ => bail!("{}: {name} must be a table of keys", self.file.place(offset)),
        }
    }

    fn variable(&self, key: &str) -> String {
        format!("TEMPTER_{}{key}", self.prefix).replace('.', "_").to_uppercase()
    }

    /// Call this before judging keys together: a misspelt one is the likelier cause.
    pub(super) fn refuse_unknown_keys(&self) -> Result<()> {
        let Some(key) = self.table.keys().min_by_key(|key| key.span().start) else { return Ok(()) };
        let name = match key.get_ref() {
            name if looks_like_key(name) => format!(" {}{name}", self.prefix),
            _ => String::new(),
        };
        bail!(
            "{}: unknown key{name}; the keys here are {}",
            self.file.place(key.span().start),
            self.known.join(", ")
        )
    }
}
