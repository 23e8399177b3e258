use crate::term::Term;

/// Why the kernel refused a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// `term` has type `found` where `expected` is needed.
    Mismatch { term: Term, expected: Term, found: Term },
    /// `term`, of type `found`, is applied to an argument.
    NotAFunction { term: Term, found: Term },
    /// `term`, of type `found`, stands where a type or a proposition must.
    NotAType { term: Term, found: Term },
    /// A variable occurs outside its binder.
    NotClosed,
    /// The sort of `type` was asked for a type of its own.
    TooLarge,
    /// Checking would pass the named limit.
    Limit(&'static str),
}
