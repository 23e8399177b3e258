//! The bound on the memory that checking may take.

use peano_kernel::Env;

/// How many distinct terms checking may make for one item, and for a file with its imports.
pub const MAX_NEW_TERMS: usize = 4_000_000;
pub const MAX_TERMS: usize = 25_000_000;

/// Runs `check`, which fails once it has made the terms that one item may.
pub fn within_budget<T>(env: &mut Env, check: impl FnOnce(&mut Env) -> T) -> T {
    env.allow_terms(MAX_NEW_TERMS);
    let outcome = check(env);
    env.allow_terms(usize::MAX);
    outcome
}
