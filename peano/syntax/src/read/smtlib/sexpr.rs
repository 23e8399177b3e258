//! S-expressions, by sections 3.1 and 3.2 of the SMT-LIB 2.6 standard.

use std::rc::Rc;

use unicode_normalization::char::is_combining_mark;

use super::limits::{MAX_NAME_BYTES, MAX_NESTING, Read, too_deep};
use crate::text::{Fault, SAVE_AS_UTF8, UNDECODED};

#[derive(Clone, Debug)]
pub struct Sexpr<'a> {
    pub at: usize,
    pub form: Form<'a>,
}

#[derive(Clone, Debug)]
pub enum Form<'a> {
    /// A simple symbol or a reserved word.
    Word(&'a str),
    /// Without its bars. It is the same symbol as the word, but never a reserved one.
    Quoted(&'a str),
    Keyword(&'a str),
    Numeral(&'a str),
    /// Any other constant, with the name of its theory.
    Literal(&'static str),
    List(Rc<[Sexpr<'a>]>),
}

impl<'a> Sexpr<'a> {
    pub fn word(&self) -> Option<&'a str> {
        if let Form::Word(word) = self.form { Some(word) } else { None }
    }

    pub fn as_symbol(&self) -> Option<&'a str> {
        if let Form::Word(name) | Form::Quoted(name) = self.form { Some(name) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Sexpr<'a>]> {
        if let Form::List(items) = &self.form { Some(items) } else { None }
    }

    /// The rest of a list that starts with `word`.
    pub fn after(&self, word: &str) -> Option<&[Sexpr<'a>]> {
        let (first, rest) = self.as_list()?.split_first()?;
        (first.word() == Some(word)).then_some(rest)
    }

    pub fn symbol(&self, what: &str) -> Read<&'a str> {
        match self.as_symbol().ok_or_else(|| self.expected(what))? {
            // Two such names could be read as one.
            name if name.contains(UNDECODED) => Err(self.fault(format!("found {SAVE_AS_UTF8}"))),
            name if name.len() <= MAX_NAME_BYTES => Ok(name),
            _ => Err(self.fault(format!("a name longer than the limit of {MAX_NAME_BYTES} bytes"))),
        }
    }

    pub fn list(&self, what: &str) -> Read<&[Sexpr<'a>]> {
        self.as_list().ok_or_else(|| self.expected(what))
    }

    /// A list of exactly `N` items.
    pub fn tuple<const N: usize>(&self, what: &str) -> Read<&[Sexpr<'a>; N]> {
        self.list(what)?.try_into().map_err(|_| self.malformed(what))
    }

    pub fn fault(&self, message: impl Into<String>) -> Fault {
        Fault::new(self.at, message)
    }

    pub fn malformed(&self, form: &str) -> Fault {
        self.fault(format!("expected {form}"))
    }

    pub fn expected(&self, what: &str) -> Fault {
        let found = match self.form {
            Form::Word(text) | Form::Keyword(text) | Form::Numeral(text) => format!("`{text}`"),
            Form::Quoted(text) => format!("`|{text}|`"),
            Form::Literal(_) => "a literal".to_owned(),
            Form::List(_) => "a list".to_owned(),
        };
        self.fault(format!("expected {what}, found {found}"))
    }
}

/// Gives a text's S-expressions one by one, so that nothing after `(exit)` is read.
pub struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Scanner { text, at: 0 }
    }

    pub fn is_done(&mut self) -> bool {
        self.skip_blanks().is_none()
    }

    pub fn sexpr(&mut self) -> Read<Option<Sexpr<'a>>> {
        let mut open: Vec<(usize, Vec<Sexpr<'a>>)> = Vec::new();
        while let Some(first) = self.skip_blanks() {
            let at = self.at;
            let sexpr = match first {
                '(' if open.len() == MAX_NESTING => return Err(too_deep(at)),
                '(' => {
                    self.at += 1;
                    open.push((at, Vec::new()));
                    continue;
                }
                ')' => {
                    self.at += 1;
                    let closed =
                        open.pop().ok_or_else(|| Fault::new(at, "this `)` closes nothing"));
                    closed.map(|(at, items)| Sexpr { at, form: Form::List(items.into()) })?
                }
                _ => Sexpr { at, form: self.atom(first)? },
            };
            match open.last_mut() {
                Some((_, items)) => items.push(sexpr),
                None => return Ok(Some(sexpr)),
            }
        }
        open.first().map_or(Ok(None), |&(at, _)| Err(Fault::new(at, "this `(` is never closed")))
    }

    fn skip_blanks(&mut self) -> Option<char> {
        let mut rest = self.text[self.at..].trim_start_matches(is_blank);
        while rest.starts_with(';') {
            rest =
                rest.split_once('\n').map_or("", |(_, after)| after.trim_start_matches(is_blank));
        }
        self.at = self.text.len() - rest.len();
        rest.chars().next()
    }

    fn atom(&mut self, first: char) -> Read<Form<'a>> {
        let (at, rest) = (self.at, &self.text[self.at..]);
        let unclosed = |what| Fault::new(at, format!("this {what} is never closed"));
        let (form, length) = match first {
            '|' => {
                let end = 1 + rest[1..].find('|').ok_or_else(|| unclosed("quoted symbol"))?;
                (Form::Quoted(&rest[1..end]), end + 1)
            }
            '"' => {
                (Form::Literal("strings"), string_length(rest).ok_or_else(|| unclosed("string"))?)
            }
            _ => {
                let start = usize::from(matches!(first, ':' | '#'));
                let end =
                    rest[start..].find(|c| !is_in_symbol(c)).map_or(rest.len(), |n| start + n);
                (classify(&rest[..end], first).map_err(|cause| Fault::new(at, cause))?, end)
            }
        };
        self.at += length;
        Ok(form)
    }
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

/// Beyond the standard, letters of any script and primes are taken, as solvers take them.
fn is_in_symbol(c: char) -> bool {
    c.is_alphanumeric() || is_combining_mark(c) || "~!@$%^&*_-+=<>.?/'".contains(c)
}

/// Inside a string, a quote is written twice.
fn string_length(text: &str) -> Option<usize> {
    let mut end = 0;
    while text[end..].starts_with('"') {
        end += text[end + 1..].find('"')? + 2;
    }
    Some(end)
}

fn classify(token: &str, first: char) -> Result<Form<'_>, String> {
    let is_numeral = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
    let is_decimal = token.split_once('.').is_some_and(|(a, b)| is_numeral(a) && is_numeral(b));
    match first {
        UNDECODED => Err(format!("found {SAVE_AS_UTF8}")),
        ':' => Ok(Form::Keyword(token)),
        '#' if token.starts_with("#x") || token.starts_with("#b") => {
            Ok(Form::Literal("bit-vectors"))
        }
        _ if is_numeral(token) => Ok(Form::Numeral(token)),
        _ if is_decimal => Ok(Form::Literal("reals")),
        '0'..='9' => Err(format!("a symbol cannot start with a digit: write |{token}|")),
        _ if is_in_symbol(first) => Ok(Form::Word(token)),
        _ => Err(format!(
            "the character {} (U+{:04X}) can only be part of a symbol between bars, |so|",
            first.escape_debug(),
            first as u32
        )),
    }
}
