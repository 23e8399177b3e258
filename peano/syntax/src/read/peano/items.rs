//! The grammar of a file's items.

use super::lexer::{Token, TokenKind};
use super::parser::{Parsed, Parser};
use crate::ast::{Annotation, Item, Name};
use crate::text::Fault;

const THEOREM_WORDS: [&str; 3] = ["theorem", "lemma", "corollary"];
const VERIFY_WORDS: [&str; 3] = ["verify", "example", "test"];

/// An item that does not parse.
pub struct BrokenItem<'a> {
    pub fault: Fault,
    /// The name, if it was a theorem or a `verify` block.
    pub proof_name: Option<Name<'a>>,
}

impl<'a> Parser<'a> {
    /// The next item. After an error the parser stands at the one that follows.
    pub fn item(&mut self) -> Result<Item<'a>, BrokenItem<'a>> {
        let start = self.next;
        let named = self.peek(1);
        let proof_name = self.sees_proof().then_some(Name { text: named.text, at: named.at });
        let has_block = proof_name.is_some() || self.sees_program();
        self.unguarded_item().map_err(|fault| {
            self.next = start;
            self.skip_item(has_block);
            BrokenItem { fault, proof_name }
        })
    }

    fn unguarded_item(&mut self) -> Parsed<Item<'a>> {
        let start = self.peek(0).at;
        if self.sees_declaration() {
            return Ok(Item::Declare(self.declaration()?));
        }
        if self.sees_program() {
            return self.program();
        }
        if THEOREM_WORDS.iter().any(|word| self.accept(word)) {
            let name = self.name()?;
            self.expect(":")?;
            return Ok(Item::Theorem { name, proof: self.goal_block()? });
        }
        if VERIFY_WORDS.iter().any(|word| self.accept(word)) {
            return Ok(Item::Verify { name: self.name()?, steps: self.block()? });
        }
        let item = if self.accept("import") {
            let Token { kind: TokenKind::Quoted, text, at } = self.peek(0) else {
                return Err(self.unexpected("a path in double quotes"));
            };
            Parser::new(text).expect_decoded().map_err(|fault| fault.moved(at))?;
            self.next += 1;
            let path = Name { text: text.trim_matches('"'), at };
            Item::Import { path, extent: start..self.peek(0).at + 1 }
        } else if self.accept("integers") {
            Item::Integers
        } else if self.accept("using") {
            self.name_list()?;
            Item::Using
        } else if self.accept("#") {
            self.annotation()?
        } else if self.peek(0).kind == TokenKind::Name {
            self.next += 1;
            return Err(self.unexpected("`:` after the declared name"));
        } else {
            return Err(self.unexpected("a declaration or a theorem"));
        };
        self.expect(".")?;
        Ok(item)
    }

    fn annotation(&mut self) -> Parsed<Item<'a>> {
        if self.accept("forward") {
            let (rule, mut patterns) = (self.name()?, Vec::new());
            while self.accept("(") {
                let pattern = self.term()?;
                self.expect(":")?;
                patterns.push((pattern, self.term()?));
                self.expect(")")?;
            }
            return Ok(Item::Annotate { rule, annotation: Annotation::Forward(patterns) });
        }
        if !self.accept("backward") {
            return Err(self.unexpected("`forward` or `backward` (comments are written /* so */)"));
        }
        let (rule, mut flags) = (self.name()?, Vec::new());
        while !self.sees(0, ".") {
            let infer = self.accept("infer");
            if !infer && !self.accept("subgoal") {
                return Err(self.unexpected("`infer`, `subgoal` or `.`"));
            }
            flags.push(infer);
        }
        Ok(Item::Annotate { rule, annotation: Annotation::Backward(flags) })
    }

    fn sees_proof(&self) -> bool {
        let keyword = self.peek(0).text;
        (THEOREM_WORDS.contains(&keyword) || VERIFY_WORDS.contains(&keyword))
            && self.peek(1).kind == TokenKind::Name
    }

    /// Skips to the item's closing brace or period, or to the next theorem if that is missing.
    fn skip_item(&mut self, has_block: bool) {
        let mut depth = 0;
        while !self.at_end() {
            let text = self.peek(0).text;
            self.next += 1;
            depth += (text == "{") as i64 - (text == "}") as i64;
            let closed = depth <= 0 && text == if has_block { "}" } else { "." };
            let closed = closed && !(has_block && self.sees_continuation());
            if closed || (self.sees_proof() && (self.sees(2, ":") || self.sees(2, "{"))) {
                return;
            }
        }
    }
}
