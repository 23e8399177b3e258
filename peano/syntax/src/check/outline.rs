//! A file's theorems as problems: each with the theory that precedes it, and nothing more.

use crate::ast::Item;
use crate::read::peano::{Parser, before_brace, item_length};
use crate::theory::Theory;

/// Where a file's own theorem stands, whether or not its proof holds.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// Of its keyword, in the theory's source.
    pub(crate) at: usize,
    /// Where the next item begins.
    pub(crate) end: usize,
    /// How many declarations precede it.
    pub(crate) declarations: usize,
}

/// A theorem's text. Offsets are bytes of the theory's source.
pub struct Outline {
    pub name: String,
    pub extent: std::ops::Range<usize>,
    /// Empty if the theorem does not parse.
    pub statement: String,
    /// The outermost steps of its proof.
    pub steps: Vec<String>,
    pub is_proved: bool,
}

impl Place {
    pub fn outline(self, theory: &Theory) -> Outline {
        let (start, rest) = (self.at, theory.source[self.at..self.end].trim_end());
        let text = &rest[..item_length(rest)];
        let mut parser = Parser::new(text);
        let name = parser.name().and_then(|_keyword| parser.name()).map_or("", |name| name.text);
        let (mut statement, mut steps) = (String::new(), Vec::new());
        if let Ok(Item::Theorem { proof, .. }) = Parser::new(text).item() {
            let starts = proof.steps.iter().map(|step| step.at);
            let ends = starts.clone().skip(1).chain([text.len() - 1]);
            steps.extend(starts.zip(ends).map(|(from, to)| text[from..to].trim().into()));
            statement = before_brace(&text[proof.goal.at..]).trim().to_owned();
        }
        let next = theory.signature.declarations().get(self.declarations);
        let is_proved = next.is_some_and(|declaration| declaration.name == name);
        Outline {
            name: name.into(),
            extent: start..start + text.len(),
            statement,
            steps,
            is_proved,
        }
    }

    /// What was declared before the theorem. The kernel knows more, but nothing can name it.
    pub fn theory_before(self, whole: &Theory) -> Theory {
        let signature = whole.signature.truncated(self.declarations);
        Theory { env: whole.env.clone(), signature, ..Theory::default() }
    }
}
