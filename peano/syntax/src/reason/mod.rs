//! Steps that stand for many: simplify, induct, split, use a hypothesis and generalise, after Boyer
//! and Moore ("A Computational Logic", 1979). Scripts and search share them.
//!
//! Each takes a whole goal, with its variables and hypotheses, and leaves whole goals. Search asks
//! only what they leave; the same code builds the proof term once that is wanted.
//!
//! Most files add methods to [`Reasoner`], and each calls only those before it: `subgoal`, `order`,
//! `law`, `reasoner`, `proofs`, `constructors`, `comparisons`, `rewriting`, `conclusion`,
//! `hypothesis`, `simplify`, `induct`, `fertilise`, `subsume`, `obstacles`, `tactics`. Rewriting
//! and `arithmetic` call each other.

mod arithmetic;
mod comparisons;
mod conclusion;
mod constructors;
mod fertilise;
mod hypothesis;
mod induct;
mod law;
mod obstacles;
mod order;
mod proofs;
mod reasoner;
mod rewriting;
mod simplify;
mod subgoal;
mod subsume;
mod tactics;

pub use fertilise::{Fertilisation, Side};
pub use induct::subjects_of;
pub use law::Lemmas;
pub use obstacles::Obstacle;
pub use reasoner::{Mode, Reasoner, Refusal};
pub use subgoal::{Fact, Subgoal, assumption};
pub use tactics::{Reduction, Tactic};
