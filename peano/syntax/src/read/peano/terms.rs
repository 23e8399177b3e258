//! The grammar of terms.

use super::lexer::TokenKind;
use super::parser::{Parsed, Parser};
use crate::ast::{Binder, Expr, Form, Name};
use crate::text::Fault;

impl<'a> Parser<'a> {
    pub fn term(&mut self) -> Parsed<Expr<'a>> {
        let first = self.peek(0);
        if self.accept("(") {
            self.nested(|parser| parser.parenthesised(first.at))
        } else if self.accept("[") {
            self.nested(|parser| parser.arrow(first.at))
        } else if first.kind == TokenKind::Name {
            Ok(Expr { at: first.at, form: Form::Name(self.name()?.text) })
        } else {
            Err(self.unexpected("a term"))
        }
    }

    pub fn name_and_type(&mut self) -> Parsed<(Name<'a>, Expr<'a>)> {
        let name = self.name()?;
        self.expect(":")?;
        Ok((name, self.term()?))
    }

    fn parenthesised(&mut self, at: usize) -> Parsed<Expr<'a>> {
        if self.accept("lambda") {
            return self.lambda(at);
        }
        let head = self.term()?;
        let mut arguments = Vec::new();
        while !self.accept(")") {
            if self.peek(0).kind != TokenKind::Name && !self.sees(0, "(") && !self.sees(0, "[") {
                return Err(self.unexpected("an argument or `)`"));
            }
            arguments.push(self.term()?);
            self.deepen()?;
        }
        if arguments.is_empty() {
            return Ok(head);
        }
        Ok(Expr { at, form: Form::Apply(Box::new(head), arguments) })
    }

    fn lambda(&mut self, at: usize) -> Parsed<Expr<'a>> {
        self.expect("(")?;
        let mut binders = vec![self.typed_name()?];
        while self.accept(",") {
            self.deepen()?;
            binders.push(self.typed_name()?);
        }
        self.expect(")")?;
        let body = self.term()?;
        self.expect(")")?;
        Ok(Expr { at, form: Form::Lambda(binders, Box::new(body)) })
    }

    fn arrow(&mut self, at: usize) -> Parsed<Expr<'a>> {
        let mut inputs = Vec::new();
        let mut last = self.arrow_part()?;
        while self.accept("->") {
            self.deepen()?;
            inputs.push(std::mem::replace(&mut last, self.arrow_part()?));
        }
        if !self.accept("]") {
            return Err(self.unexpected("`->` or `]`"));
        }
        match last.name {
            Some(name) => Err(Fault::new(name.at, "an arrow ends in a result, which has no name")),
            None if inputs.is_empty() => Ok(last.ty),
            None => Ok(Expr { at, form: Form::Arrow(inputs, Box::new(last.ty)) }),
        }
    }

    pub(super) fn arrow_part(&mut self) -> Parsed<Binder<'a>> {
        if self.sees(2, ":") && self.accept("(") {
            let binder = self.typed_name()?;
            self.expect(")")?;
            return Ok(binder);
        }
        Ok(Binder { name: None, ty: self.term()? })
    }

    fn typed_name(&mut self) -> Parsed<Binder<'a>> {
        let name = self.name()?;
        self.expect(":")?;
        Ok(Binder { name: Some(name), ty: self.term()? })
    }
}
