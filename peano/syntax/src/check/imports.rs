//! Which files have been read, so that each is read once and none imports itself.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::text::read_text;

const MAX_IMPORT_DEPTH: usize = 200;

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

    /// The file's text, unless it was read before. Once that is checked, call [`Self::leave`].
    pub fn enter(&mut self, path: &Path) -> Result<Option<String>, String> {
        let identity = identity(path);
        if self.loading.contains(&identity) {
            return Err(format!("imports form a cycle through {}", path.display()));
        }
        if self.loading.len() >= MAX_IMPORT_DEPTH {
            return Err(format!("imports nest deeper than the limit of {MAX_IMPORT_DEPTH}"));
        }
        if self.loaded.contains(&identity) {
            return Ok(None);
        }
        let text = read_text(path)?;
        self.loaded.insert(identity.clone());
        self.loading.push(identity);
        Ok(Some(text))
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
