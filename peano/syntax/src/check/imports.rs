//! Which files have been read, so that each is read once and none imports itself.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::text::read_text;

const MAX_IMPORT_DEPTH: usize = 200;

/// The text of a file that is part of the engine.
pub fn standard_file(name: &str) -> Option<&'static str> {
    match name {
        "std/bool.p" => Some(include_str!("../../std/bool.p")),
        "std/list.p" => Some(include_str!("../../std/list.p")),
        "std/logic.p" => Some(include_str!("../../std/logic.p")),
        "std/nat.p" => Some(include_str!("../../std/nat.p")),
        _ => None,
    }
}

#[derive(Default)]
pub struct Imports {
    loaded: FxHashSet<PathBuf>,
    /// The chain of imports being read.
    loading: Vec<PathBuf>,
}

impl Imports {
    /// For a file whose text the caller has already.
    pub fn inside(path: &Path) -> Self {
        Imports { loading: vec![identity(path)], ..Imports::default() }
    }

    pub fn inside_text() -> Self {
        Imports { loading: vec![PathBuf::new()], ..Imports::default() }
    }

    /// The file's text, unless it was read before. Once that is checked, call [`Self::leave`].
    pub fn enter(&mut self, path: &Path) -> Result<Option<String>, String> {
        self.enter_as(identity(path), path, || read_text(path))
    }

    /// A file on disk is known by its absolute path, so none is taken for a standard one.
    pub fn enter_standard(&mut self, name: &str, text: &str) -> Result<Option<String>, String> {
        self.enter_as(name.into(), Path::new(name), || Ok(text.to_owned()))
    }

    fn enter_as(
        &mut self,
        identity: PathBuf,
        path: &Path,
        read: impl FnOnce() -> Result<String, String>,
    ) -> Result<Option<String>, String> {
        if self.loading.contains(&identity) {
            return Err(format!("imports form a cycle through {}", path.display()));
        }
        if self.loading.len() >= MAX_IMPORT_DEPTH {
            return Err(format!("imports nest deeper than the limit of {MAX_IMPORT_DEPTH}"));
        }
        if self.loaded.contains(&identity) {
            return Ok(None);
        }
        let text = read()?;
        self.loaded.insert(identity.clone());
        self.loading.push(identity);
        Ok(Some(text))
    }

    /// Those on disk by their absolute paths, and the standard ones by their names.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.loaded.iter()
    }

    pub fn leave(&mut self) {
        self.loading.pop();
    }

    /// Whether the file being read was imported by another.
    pub fn is_nested(&self) -> bool {
        self.loading.len() > 1
    }
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
