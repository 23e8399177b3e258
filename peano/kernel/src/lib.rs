//! A small calculus of constructions, and the only code that a proof's reader must trust.
//!
//! An [`Env`] holds interned terms and declared constants. Anyone may build any term in it, well
//! typed or not. Only [`Env::theorem`] makes a [`Theorem`].
//!
//! ```
//! use peano_kernel::Env;
//!
//! let mut env = Env::new();
//! let rain = env.declare(Env::PROP).unwrap();
//! let assumed = env.local(0, rain);
//! let (statement, proof) = (env.forall(assumed, rain), env.lambda(assumed, assumed));
//! assert!(env.theorem(statement, proof).is_ok());
//! assert!(env.theorem(rain, assumed).is_err());
//! ```

mod declaration;
mod equality;
mod error;
mod reduction;
mod substitution;
mod term;
mod typing;

pub use declaration::Theorem;
pub use equality::Equality;
pub use error::Error;
pub use term::{Env, Node, Sort, Term};
