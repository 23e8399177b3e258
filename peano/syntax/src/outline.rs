//! A file's theorems as problems: each with the theory that precedes it, and nothing more.

use crate::document::Theory;
use crate::read::Parser;
use crate::read::ast::Item;

/// Where a file's own theorem stands, whether or not its proof holds.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// Of its name, in the theory's source.
    pub(crate) at: usize,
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
        let source = &theory.source;
        let before = source[..self.at].trim_end();
        let start = before.trim_end_matches(char::is_alphabetic).len();
        let text = &source[start..start + item_length(&source[start..])];
        let (mut statement, mut steps) = (String::new(), Vec::new());
        let name = Parser::new(&text[self.at - start..]).name().map_or("", |name| name.text);
        if let Ok(Item::Theorem { proof, .. }) = Parser::new(text).item() {
            let starts: Vec<usize> = proof.steps.iter().map(|step| step.at).collect();
            let ends = starts.iter().copied().skip(1).chain([text.len() - 1]);
            steps.extend(starts.iter().zip(ends).map(|(&from, to)| text[from..to].trim().into()));
            let head = &text[proof.goal.at..starts.first().copied().unwrap_or(text.len())];
            statement = head[..head.rfind('{').unwrap_or(head.len())].trim().to_owned();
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
        Theory { env: whole.env.clone(), signature, source: String::new() }
    }
}

/// Up to the brace that closes the first block, comments apart.
fn item_length(text: &str) -> usize {
    let (mut depth, mut at) = (0, 0);
    while let Some(found) = text[at..].find(['{', '}', '/']) {
        at += found;
        if text[at..].starts_with("/*") {
            at += text[at + 2..].find("*/").map_or(text.len() - at, |end| end + 4);
            continue;
        }
        let mark = text.as_bytes()[at];
        depth += (mark == b'{') as i64 - (mark == b'}') as i64;
        at += 1;
        if mark == b'}' && depth <= 0 {
            return at;
        }
    }
    text.len()
}
