//! A text being read, and the line and column of each of its offsets.

use std::ops::Range;
use std::sync::OnceLock;

use super::decode::unify_line_ends;
use super::diagnostic::Diagnostic;

/// How many characters of a source line are shown on each side of an error.
const EXCERPT: usize = 70;
/// Characters are counted once for each so many bytes, since one long line may hold many errors.
const BLOCK: usize = 256;

/// An error at a byte offset of the text being read.
#[derive(Clone, Debug)]
pub struct Fault {
    pub at: usize,
    pub message: String,
    /// The name that was not found, if a like one is worth suggesting.
    pub undeclared: Option<String>,
}

impl Fault {
    pub fn new(at: usize, message: impl Into<String>) -> Self {
        Fault { at, message: message.into(), undeclared: None }
    }

    /// For an error in a part of the text that begins at `start`.
    pub fn moved(self, start: usize) -> Self {
        Fault { at: start + self.at, ..self }
    }
}

/// Where a text comes from.
#[derive(Clone, Copy, Debug)]
pub struct Origin<'a> {
    pub file: &'a str,
    /// The number of the text's first line.
    pub line: usize,
}

impl<'a> Origin<'a> {
    pub fn start_of(file: &'a str) -> Self {
        Origin { file, line: 1 }
    }
}

pub struct Source {
    file: String,
    first_line: usize,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
    /// How many characters precede each block.
    block_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(origin: Origin, text: &str) -> Self {
        Source {
            file: origin.file.to_owned(),
            first_line: origin.line,
            text: unify_line_ends(text),
            line_starts: OnceLock::new(),
            block_starts: OnceLock::new(),
        }
    }

    pub fn locate(&self, fault: Fault) -> Diagnostic {
        let starts = self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect()
        });
        let line = starts.partition_point(|&start| start <= fault.at) - 1;
        let before = &self.text[starts[line]..fault.at];
        let column = self.characters_before(fault.at) - self.characters_before(starts[line]);
        let first_shown = before.char_indices().rev().take(EXCERPT).last().map_or(0, |(at, _)| at);
        let after = self.text[fault.at..].chars().take_while(|&c| c != '\n').take(EXCERPT);
        let shown = before[first_shown..].chars().chain(after);
        Diagnostic {
            file: self.file.clone(),
            line: self.first_line + line,
            column: column + 1,
            message: fault.message,
            excerpt: shown.map(|c| if c.is_control() { ' ' } else { c }).collect(),
            caret: column.min(EXCERPT),
        }
    }

    fn characters_before(&self, at: usize) -> usize {
        let count =
            |bytes: Range<usize>| bytes.filter(|&at| self.text.is_char_boundary(at)).count();
        let starts = self.block_starts.get_or_init(|| {
            let mut starts = vec![0];
            for block in 0..self.text.len() / BLOCK {
                starts.push(starts[block] + count(block * BLOCK..(block + 1) * BLOCK));
            }
            starts
        });
        starts[at / BLOCK] + count(at - at % BLOCK..at)
    }
}
