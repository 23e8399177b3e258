//! "Did you mean" for an undeclared name, once its error is certain to be shown.

use rustc_hash::FxHashMap;

use crate::signature::Signature;
use crate::text::{Diagnostic, Fault, Source};

/// Each is compared with every declaration, so a file's further misspellings get no suggestion.
const MAX_MISSPELLINGS: usize = 50;

#[derive(Default)]
pub struct Suggestions(FxHashMap<String, Option<String>>);

impl Suggestions {
    pub fn diagnose(
        &mut self,
        source: &Source,
        signature: &Signature,
        mut fault: Fault,
    ) -> Diagnostic {
        if let Some(name) = fault.undeclared.take()
            && (self.0.len() < MAX_MISSPELLINGS || self.0.contains_key(&name))
        {
            let nearest = |name: &String| signature.nearest(name).map(String::from);
            if let Some(other) = self.0.entry(name).or_insert_with_key(nearest) {
                fault.message += &format!("; did you mean `{other}`?");
            }
        }
        source.locate(fault)
    }
}

/// For a text that has one error at most.
pub fn diagnose(source: &Source, signature: &Signature, fault: Fault) -> Diagnostic {
    Suggestions::default().diagnose(source, signature, fault)
}
