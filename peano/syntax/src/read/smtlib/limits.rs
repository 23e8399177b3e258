//! What a script may ask of the reader. The manual states each of these.

use crate::text::Fault;

pub type Read<T> = Result<T, Fault>;

pub const MAX_BYTES: usize = 16 << 20;
/// Of parentheses in the file, and of a term once its abbreviations are written out.
pub const MAX_NESTING: usize = 2_000;
/// The symbols in one sort, once its abbreviations are written out.
pub const MAX_SORT_SIZE: usize = 200;
pub const MAX_DIGITS: usize = 300;
pub const MAX_CONSTRUCTORS: usize = 128;
/// Names are copied wherever they are used, so their length bounds the size of the translation.
pub const MAX_NAME_BYTES: usize = 1_000;
pub const MAX_WRITTEN_BYTES: usize = 64 << 20;

/// Translation may visit this many terms, and so many more for each byte of the file.
const BASE_WORK: usize = 4_000_000;
const WORK_PER_BYTE: usize = 50;

/// What is left of the work that a file of its size may cause.
pub struct Budget(usize);

impl Budget {
    pub fn for_text(text: &str) -> Self {
        Budget(BASE_WORK + WORK_PER_BYTE * text.len())
    }

    pub fn spend(&mut self, work: usize, at: usize) -> Read<()> {
        self.0 = self.0.checked_sub(work).ok_or_else(|| {
            let limit = format!("{BASE_WORK} terms and {WORK_PER_BYTE} for each byte of the file");
            Fault::new(at, format!("writing this out takes more than the limit of {limit}"))
        })?;
        Ok(())
    }
}

pub fn too_deep(at: usize) -> Fault {
    Fault::new(at, format!("nested deeper than the limit of {MAX_NESTING}"))
}
