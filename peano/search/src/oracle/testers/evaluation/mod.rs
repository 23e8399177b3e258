//! Evaluating claims on constructor terms, whose parts are chosen only when a function asks for
//! them (Runciman, Naylor and Lindblad, "SmallCheck and Lazy SmallCheck", 2008).

mod code;
mod compile;
mod describe;
mod explore;
mod heap;
mod machine;
mod model;
mod narrowing;
mod premises;
mod query;
mod reach;
mod rows;
mod sorts;
mod tester;
#[cfg(test)]
mod tests;
mod value;

pub use tester::build;
