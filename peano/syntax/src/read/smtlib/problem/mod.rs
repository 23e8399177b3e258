//! A script once it is sort-checked: sorts, symbols and terms, with no text left in them.

mod build;
mod sorts;
mod symbols;
mod table;
mod term;

pub use sorts::{Family, FamilyKind, Sort};
pub use symbols::{Declaration, Kind, Symbol, Symbols};
pub use table::{Assertion, Definition, Problem};
pub use term::{Binder, Head, Term, Variable};
