//! From text to syntax trees, with one folder for each language. No name is looked up.

pub mod peano;
pub mod smtlib;
