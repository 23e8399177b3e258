//! An SMT-LIB script, checked as the Peano file that it translates to.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::document::Document;
use crate::read::smtlib::{Extent, translate};
use crate::text::{Diagnostic, Fault, Origin, Source, read_text};

impl Document {
    /// A Peano file, or a script if its name ends in `.smt2`. Fails only if it cannot be read.
    pub fn from_problem_file(path: &Path, extent: Extent) -> Result<Self, String> {
        match path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("smt2")) {
            true => Ok(Self::from_script(&path.display().to_string(), &read_text(path)?, extent)),
            false => Self::from_file(path),
        }
    }

    /// The theory's source is the translation, and errors point into the script.
    pub fn from_script(name: &str, text: &str, extent: Extent) -> Self {
        let script = Source::new(Origin::start_of(name), text);
        let translation = match translate(&script.text, extent) {
            Ok(translation) => translation,
            Err(fault) => return Document::refused(script.locate(fault)),
        };
        let mut document = Document::of_text(name, &translation.text, true);
        let relocated = |error: &Diagnostic, context: &str| {
            let at = translation.origins.get(error.line - 1).copied().unwrap_or_default();
            script.locate(Fault::new(at, format!("{context}{}", error.message)))
        };
        if let Some(error) = document.first_mistake() {
            return Document::refused(relocated(error, "this cannot be stated in Peano: "));
        }
        for error in document.verdicts.iter_mut().filter_map(|verdict| verdict.error.as_mut()) {
            *error = relocated(error, "");
        }
        let assumed: FxHashSet<_> = document.theory.signature.assumed_functions().collect();
        let source = translation.text_assuming(|name| assumed.contains(name));
        document.theory.omits_premises = translation.is_partial;
        document.shorten_opening(source);
        document
    }
}
