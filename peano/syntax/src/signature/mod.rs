//! What a file has declared: the names of the kernel's constants, and how search should use them.

mod clause;
mod declaration;
mod equality;
mod nearest;
mod program;
mod roles;
mod shapes;
mod table;

pub use clause::{Clause, Values};
pub use declaration::{Declaration, Role, Trigger, Usage, Written};
pub use program::{
    Arm, Body, CaseTree, Constructor, Datatype, Function, Integers, Measure, Program, Size,
    Termination,
};
pub use roles::{Constructs, Defined, Generated, Roles, Test};
pub use table::Signature;
