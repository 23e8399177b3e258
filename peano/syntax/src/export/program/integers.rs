//! The integers as the target's own, with their laws.

use peano_kernel::Term;

use super::output::Output;
use crate::export::target::Target;
use crate::signature::{Declaration, Integers};

/// Lines of a name and its value or its proof, where `$name` is the translation of a name. The line
/// for `_` proves the laws that have none.
const LEAN: &str = include_str!("integers_lean.txt");
const COQ: &str = include_str!("integers_coq.txt");
pub const COQ_SUPPORT: &str = include_str!("integers.v");

impl Output<'_> {
    /// One constant or law of those that `integers` assumed.
    pub fn of_integers(&mut self, integers: &Integers, declaration: &Declaration) {
        self.support.extend(self.pick(None, Some(COQ_SUPPORT)));
        let line = |name: &str| {
            self.pick(LEAN, COQ)
                .lines()
                .find_map(|line| line.strip_prefix(name)?.strip_prefix(" := "))
        };
        let text = line(&declaration.name).or(line("_")).expect("there is a line for the rest");
        let text = self.translated(text);
        let constant = declaration.constant;
        if declaration.is_proof {
            return self.rule(constant, &text);
        }
        self.define_operation(integers, constant, &text);
    }

    fn define_operation(&mut self, integers: &Integers, constant: Term, value: &str) {
        let (name, sort) = (self.name(constant), self.name(integers.sort));
        if [integers.divide, integers.modulo].contains(&constant) {
            let ty = format!("{sort} {} {sort}", self.pick("→", "->"));
            self.given(&format!("{name}'by_zero"), &ty, false);
        }
        self.note_name(constant);
        if constant != integers.sort {
            let header = format!(" : {}", self.type_of(constant));
            return self.definition(&name, &header, value);
        }
        self.text += &match self.target {
            Target::Lean => format!("abbrev {name} : Type := {value}\n"),
            Target::Coq => format!("Notation {name} := {value}.\n"),
        };
    }

    /// A name ends at a blank, a comma, a closing bracket or a prime.
    fn translated(&self, template: &str) -> String {
        let mut pieces = template.split('$');
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |text, piece| {
            let end = piece.find([' ', ',', ';', ')', ']', '\'']).unwrap_or(piece.len());
            let named = self.signature.get(&piece[..end]).expect("`integers` declares or needs it");
            text + &self.name(named.constant) + &piece[end..]
        })
    }
}
