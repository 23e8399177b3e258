//! Suggesting a name for a misspelt one.

use super::table::Signature;

impl Signature {
    /// The declared name most like `name`, if any is close.
    pub fn nearest(&self, name: &str) -> Option<&str> {
        let names = self.declarations().iter().map(|declaration| declaration.name.as_str());
        let allowed = name.len() / 3;
        names
            .filter(|other| name.len() < 64 && other.len().abs_diff(name.len()) <= allowed)
            .map(|other| (strsim::osa_distance(name, other), other))
            .filter(|&(distance, _)| distance <= allowed)
            .min()
            .map(|(_, other)| other)
    }
}
