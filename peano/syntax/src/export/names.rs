//! Names that the target can spell, does not reserve, and has not given to anything else.

use rustc_hash::FxHashSet;

use super::target::Target;

#[derive(Clone)]
pub struct Names {
    pub target: Target,
    taken: FxHashSet<String>,
}

impl Names {
    pub fn new(target: Target) -> Self {
        // Keywords, and the names of the target's own that an export mentions.
        let reserved = match target {
            Target::Lean => include_str!("lean_reserved.txt"),
            Target::Coq => include_str!("coq_reserved.txt"),
        };
        Names { target, taken: reserved.split_whitespace().map(String::from).collect() }
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.taken.contains(name)
    }

    /// A name for each of `wanted`. Those that can stay as they are choose first.
    pub fn assign(&mut self, wanted: &[&str]) -> Vec<String> {
        let keeps = |name: &&str| spelling(name) == *name && self.taken.insert((*name).to_owned());
        let kept: Vec<bool> = wanted.iter().map(keeps).collect();
        let choose = |(&name, is_kept): (&&str, bool)| {
            if is_kept {
                return name.to_owned();
            }
            let stem = spelling(name);
            let numbered = (1..).map(|number| format!("{stem}_{number}"));
            let mut candidates = std::iter::once(stem.clone()).chain(numbered);
            candidates.find(|name| self.taken.insert(name.clone())).expect("numbers never run out")
        };
        wanted.iter().zip(kept).map(choose).collect()
    }
}

/// `name` in ASCII letters, digits and underscores, starting with a letter.
fn spelling(name: &str) -> String {
    let mut spelt = String::new();
    for character in name.chars() {
        match character {
            _ if character.is_ascii_alphanumeric() => spelt.push(character),
            '_' | '$' => spelt.push('_'),
            '-' if !spelt.is_empty() => spelt.push('_'),
            '-' => spelt.push_str("minus"),
            '+' => spelt.push_str("plus"),
            '*' => spelt.push_str("times"),
            '/' => spelt.push_str("slash"),
            '=' => spelt.push_str("eq"),
            '<' => spelt.push_str("lt"),
            '>' => spelt.push_str("gt"),
            '^' => spelt.push_str("caret"),
            '!' => spelt.push_str("bang"),
            '\'' => spelt.push_str("prime"),
            _ => spelt.push_str(&format!("u{:04X}", character as u32)),
        }
    }
    if spelt.starts_with(|first: char| first.is_ascii_alphabetic()) {
        spelt
    } else {
        format!("n{spelt}")
    }
}
