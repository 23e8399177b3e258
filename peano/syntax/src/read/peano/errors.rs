//! Parsing for its errors alone.

use super::parser::Parser;
use crate::text::{Diagnostic, Origin, Source, decode};

/// What does not parse in a file's bytes. No name is looked up.
pub fn syntax_errors(bytes: &[u8]) -> Vec<Diagnostic> {
    let text = decode(bytes);
    let source = Source::new(Origin::start_of("text"), &text);
    let (mut parser, mut errors) = (Parser::new(&source.text), Vec::new());
    while !parser.at_end() {
        errors.extend(parser.item().err().map(|broken| source.locate(broken.fault)));
    }
    errors
}
