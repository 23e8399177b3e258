//! Monte Carlo search over an AND-OR graph of proof states.

mod graph;
mod hints;
mod search;

pub use graph::{Graph, NodeId, ROOT, Status};
pub use search::{Search, TreeSettings};
