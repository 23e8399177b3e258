//! What a file has declared: the names of the kernel's constants, and how search should use them.

mod declaration;
mod equality;
mod nearest;
mod table;

pub use declaration::{Declaration, Role, Trigger, Usage, Written};
pub use table::Signature;
