//! A program as the text of a Peano file.

mod file;
mod names;
mod spelling;
mod terms;

pub use file::{Translation, write};
