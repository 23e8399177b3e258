//! Splitting text into tokens. What cannot be read becomes a token too, so that parsing can go on.

use unicode_normalization::char::is_combining_mark;

use crate::text::{SAVE_AS_UTF8, UNDECODED};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Name,
    /// Told apart by its text.
    Punctuation,
    Quoted,
    OpenComment,
    Stray,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub at: usize,
}

impl Token<'_> {
    /// The token as it is named after "found".
    pub fn describe(&self) -> String {
        match self.kind {
            TokenKind::End => "the end of the text".to_owned(),
            TokenKind::OpenComment => "a comment that is never closed".to_owned(),
            TokenKind::Stray => describe_stray(self.text.chars().next().unwrap_or_default()),
            _ => format!("`{}`", self.text),
        }
    }
}

fn describe_stray(stray: char) -> String {
    let fix = match stray {
        UNDECODED => return SAVE_AS_UTF8.to_owned(),
        '‘' | '’' | '′' | '´' | '`' => "write a straight quote, '",
        '“' | '”' => "write a straight double quote, \"",
        '"' => "close the string on the same line",
        '⇒' | '⟹' | '⊃' => "write ->",
        '–' | '—' | '−' => "write a hyphen, -",
        '∀' => "write [('x : T) -> ...]",
        _ if extends_letter(stray) => "it must follow a letter",
        _ => "it cannot be part of a name",
    };
    format!("the character {} (U+{:04X}): {fix}", stray.escape_debug(), stray as u32)
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

/// Combining marks, and the two joiners that Persian and the scripts of India spell words with.
fn extends_letter(c: char) -> bool {
    is_combining_mark(c) || matches!(c, '\u{200c}' | '\u{200d}')
}

fn name_length(text: &str) -> usize {
    // After a symbol, a mark would be another symbol in two characters, such as `≠`.
    let mut follows_letter = false;
    let ends_name = |&(at, c): &(usize, char)| {
        follows_letter =
            c.is_alphanumeric() || (follows_letter && !c.is_ascii() && extends_letter(c));
        !(follows_letter || "'_-+/*=!$^><".contains(c))
            || text[at..].starts_with("->")
            || text[at..].starts_with("/*")
    };
    text.char_indices().find(ends_name).map_or(text.len(), |(at, _)| at)
}

/// The kind and length of the token that `rest` starts with.
fn classify(rest: &str, first: char) -> (TokenKind, usize) {
    if rest.starts_with("->") || rest.starts_with("|-") {
        return (TokenKind::Punctuation, 2);
    }
    match first {
        '(' | ')' | '[' | ']' | '{' | '}' | ':' | '.' | ',' | '#' | '→' | '⟶' => {
            (TokenKind::Punctuation, first.len_utf8())
        }
        '"' => match rest[1..].find(['"', '\n']) {
            Some(end) if rest[1 + end..].starts_with('"') => (TokenKind::Quoted, end + 2),
            _ => (TokenKind::Stray, 1),
        },
        _ => match name_length(rest) {
            0 => (TokenKind::Stray, first.len_utf8()),
            length => (TokenKind::Name, length),
        },
    }
}

/// The tokens of `text`, ending with one of kind `End`.
pub fn tokenise(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start_matches(is_blank);
    while let Some(first) = rest.chars().next() {
        let at = text.len() - rest.len();
        if let Some(comment) = rest.strip_prefix("/*") {
            rest = comment.split_once("*/").map(|(_, after)| after).unwrap_or_else(|| {
                tokens.push(Token { kind: TokenKind::OpenComment, text: "/*", at });
                ""
            });
        } else {
            let (kind, length) = classify(rest, first);
            let text = if matches!(first, '→' | '⟶') { "->" } else { &rest[..length] };
            tokens.push(Token { kind, text, at });
            rest = &rest[length..];
        }
        rest = rest.trim_start_matches(is_blank);
    }
    tokens.push(Token {
        kind: TokenKind::End,
        text: "",
        at: text.trim_end_matches(is_blank).len(),
    });
    tokens
}
