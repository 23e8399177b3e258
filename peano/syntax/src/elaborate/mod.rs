//! From syntax trees to checked terms, whichever reader made the trees.
//!
//! The files add methods to one type, and each calls only those before it: `trace`, `implicit`,
//! `elaborator`, `names`, `facts`, `terms`, `quantify`, `annotation`, `instance`, `rewrite`,
//! `transport`, `reduce`, `script`, `items`, `program`.

mod annotation;
mod elaborator;
mod facts;
mod implicit;
mod instance;
mod items;
mod names;
mod program;
mod quantify;
mod reduce;
mod rewrite;
mod script;
mod terms;
mod trace;
mod transport;

pub use elaborator::{Elaborator, Entry};
pub use program::{Leaf, leaves};
pub use script::ProofState;
pub use trace::{TracedBlock, TracedStep};
