//! The stages of the reader, one after another.

use super::limits::{MAX_BYTES, Read};
use super::lower::{Extent, lower};
use super::script::read;
use super::write::{Translation, write};
use crate::text::Fault;

pub fn translate(text: &str, extent: Extent) -> Read<Translation> {
    if text.len() > MAX_BYTES {
        let limit = MAX_BYTES >> 20;
        return Err(Fault::new(0, format!("the file is larger than the limit of {limit} MiB")));
    }
    let mut problem = read(text)?;
    let program = lower(&mut problem, extent)?;
    write(&problem, &program)
}
