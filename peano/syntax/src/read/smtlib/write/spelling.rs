//! Making any symbol a legal name, and keeping names apart.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::text::composed;

/// The characters of SMT-LIB's symbols that no Peano name has.
const WORDS: [(char, &str); 9] = [
    ('&', "and"),
    ('?', "p"),
    ('@', "at"),
    ('%', "percent"),
    ('~', "tilde"),
    (':', "$"),
    ('#', "hash"),
    ('\\', "backslash"),
    ('.', "dot"),
];

/// `name` itself if it is legal, and does not look like a variable.
pub fn legal(name: &str) -> String {
    let has_letters = name.chars().any(char::is_alphanumeric);
    let mut spelt = String::new();
    for c in composed(name).replace("->", "_to_").replace("/*", "/_*").chars() {
        match WORDS.iter().find(|(own, _)| *own == c) {
            _ if c.is_alphanumeric() || "'_-+/*=!$^><".contains(c) => spelt.push(c),
            Some((_, word)) if !has_letters => spelt.push_str(word),
            _ => spelt.push('_'),
        }
    }
    if spelt.starts_with('\'') || spelt.chars().all(|c| c == '_') {
        spelt.insert(0, 'x');
    }
    composed(&spelt).into_owned()
}

#[derive(Default)]
pub struct Taken {
    names: FxHashSet<String>,
    /// The last number that was put after each name.
    numbers: FxHashMap<String, usize>,
}

impl Taken {
    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// Takes `wanted`, with a number after it if it is taken already.
    pub fn take(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while !self.names.insert(name.clone()) {
            let number = self.numbers.entry(wanted.to_owned()).or_insert(1);
            *number += 1;
            // An underscore and a number would look like a function's equation.
            let joint =
                if wanted.ends_with(|c: char| c == '_' || c.is_ascii_digit()) { "v" } else { "" };
            name = format!("{wanted}{joint}{number}");
        }
        name
    }
}
