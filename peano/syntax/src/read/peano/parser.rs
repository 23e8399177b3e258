//! The parser's place among the tokens, and its ways to take the next one.

use super::lexer::{Token, TokenKind, tokenise};
use crate::ast::Name;
use crate::text::{Fault, SAVE_AS_UTF8, UNDECODED};

/// The most brackets, blocks, arguments and arrows that may be open at one point.
const MAX_NESTING: usize = 10_000;

pub(super) type Parsed<T> = Result<T, Fault>;

pub struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    pub(super) next: usize,
    nesting: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        Parser { tokens: tokenise(text), next: 0, nesting: 0 }
    }

    pub fn at_end(&self) -> bool {
        self.peek(0).kind == TokenKind::End
    }

    /// The offset of the next token.
    pub fn position(&self) -> usize {
        self.peek(0).at
    }

    pub fn expect_end(&self) -> Parsed<()> {
        if self.at_end() { Ok(()) } else { Err(self.unexpected("nothing more")) }
    }

    /// Fails if a byte outside comments could not be decoded, whether or not the text parses.
    pub fn expect_decoded(&self) -> Parsed<()> {
        match self.tokens.iter().find_map(|token| Some(token.at + token.text.find(UNDECODED)?)) {
            Some(at) => Err(Fault::new(at, format!("found {SAVE_AS_UTF8}"))),
            None => Ok(()),
        }
    }

    /// Whether the token `ahead` places on is this keyword or punctuation.
    pub fn sees(&self, ahead: usize, text: &str) -> bool {
        self.peek(ahead).text == text
    }

    /// Takes the next token if it is this keyword or punctuation.
    pub fn accept(&mut self, text: &str) -> bool {
        let found = self.sees(0, text);
        self.next += found as usize;
        found
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.accept(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    pub fn name(&mut self) -> Parsed<Name<'a>> {
        let Token { kind: TokenKind::Name, text, at } = self.peek(0) else {
            return Err(self.unexpected("a name"));
        };
        self.next += 1;
        Ok(Name { text, at })
    }

    /// Takes `name :` if that comes next.
    pub(super) fn label(&mut self) -> Parsed<Option<Name<'a>>> {
        if !self.sees(1, ":") {
            return Ok(None);
        }
        let name = self.name()?;
        self.expect(":")?;
        Ok(Some(name))
    }

    pub(super) fn name_list(&mut self) -> Parsed<()> {
        self.name()?;
        while self.accept(",") {
            self.name()?;
        }
        Ok(())
    }

    pub(super) fn peek(&self, ahead: usize) -> Token<'a> {
        self.tokens[(self.next + ahead).min(self.tokens.len() - 1)]
    }

    pub(super) fn unexpected(&self, expected: &str) -> Fault {
        let found = self.peek(0);
        Fault::new(found.at, format!("expected {expected}, found {}", found.describe()))
    }

    /// Counts one more level of nesting, until the enclosing call of `nested` ends.
    pub(super) fn deepen(&mut self) -> Parsed<()> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            let message = format!("nested deeper than the limit of {MAX_NESTING}");
            return Err(Fault::new(self.peek(0).at, message));
        }
        Ok(())
    }

    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = self.nesting;
        let parsed = self.deepen().and_then(|()| parse(self));
        self.nesting = outer;
        parsed
    }
}
