//! The grammar of datatypes and functions.

use super::lexer::TokenKind;
use super::parser::{Parsed, Parser};
use crate::ast::{Branch, Condition, Data, Definition, Item, Variant};

impl<'a> Parser<'a> {
    pub(super) fn sees_program(&self) -> bool {
        self.peek(1).kind == TokenKind::Name
            && ["data", "function", "assumed"].iter().any(|word| self.sees(0, word))
    }

    /// Whether what follows a closing brace belongs to the same item.
    pub(super) fn sees_continuation(&self) -> bool {
        (self.sees(0, "and") && self.peek(1).kind == TokenKind::Name)
            || (self.sees(0, "terminates") && self.sees(1, "{"))
    }

    pub(super) fn program(&mut self) -> Parsed<Item<'a>> {
        if self.accept("data") {
            return self.group(Self::data).map(Item::Data);
        }
        let is_assumed = self.accept("assumed");
        self.expect("function")?;
        Ok(Item::Functions { is_assumed, group: self.group(Self::definition)? })
    }

    fn group<T>(&mut self, member: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut group = vec![member(self)?];
        while self.sees_continuation() && self.accept("and") {
            group.push(member(self)?);
        }
        Ok(group)
    }

    /// Between braces, each ended by a period.
    fn lines<T>(&mut self, line: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.expect("{")?;
        let mut lines = Vec::new();
        while !self.accept("}") {
            lines.push(self.nested(line)?);
            self.expect(".")?;
        }
        Ok(lines)
    }

    fn data(&mut self) -> Parsed<Data<'a>> {
        Ok(Data { name: self.name()?, variants: self.lines(Self::variant)? })
    }

    fn variant(&mut self) -> Parsed<Variant<'a>> {
        let (name, mut fields) = (self.name()?, Vec::new());
        while !self.sees(0, ".") {
            if self.peek(0).kind != TokenKind::Name && !self.sees(0, "(") && !self.sees(0, "[") {
                return Err(self.unexpected("the type of a field, or `.`"));
            }
            self.deepen()?;
            fields.push(self.arrow_part()?);
        }
        Ok(Variant { name, fields })
    }

    fn definition(&mut self) -> Parsed<Definition<'a>> {
        let (name, ty) = self.name_and_type()?;
        let branches = self.lines(Self::branch)?;
        let has_proof = self.sees_continuation() && self.accept("terminates");
        let termination = if has_proof { Some(self.block()?) } else { None };
        Ok(Definition { name, ty, branches, termination })
    }

    fn branch(&mut self) -> Parsed<Branch<'a>> {
        let left = self.term()?;
        self.expect("=")?;
        let right = self.term()?;
        if self.accept("iff") {
            return Ok(Branch { left, right, condition: Condition::Iff(self.term()?) });
        }
        let mut guards = Vec::new();
        while self.accept(if guards.is_empty() { "if" } else { "," }) {
            self.deepen()?;
            let tested = self.term()?;
            self.expect("=")?;
            guards.push((tested, self.term()?));
        }
        Ok(Branch { left, right, condition: Condition::If(guards) })
    }
}
