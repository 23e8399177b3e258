//! From syntax trees to checked terms, whichever reader made the trees.
//!
//! The files add methods to one type, and each calls only those before it: `implicit`, `scope`,
//! `names`, `facts`, `terms`, `quantify`, `annotation`, `instance`, `rewrite`, `transport`,
//! `script`, `items`.

mod annotation;
mod facts;
mod implicit;
mod instance;
mod items;
mod names;
mod quantify;
mod rewrite;
mod scope;
mod script;
mod terms;
mod transport;

pub use scope::{Entry, Scope};
pub use script::Goal;
