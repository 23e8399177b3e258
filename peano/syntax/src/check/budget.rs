//! The bound on the memory that checking may take.

use peano_kernel::Env;

/// How many distinct terms checking may make for one item, and for a file with its imports.
const MAX_NEW_TERMS: usize = 4_000_000;
const MAX_TERMS: usize = 25_000_000;

/// Allows the terms of a file's next item.
pub fn allow_item(env: &mut Env) {
    let room = MAX_TERMS.saturating_sub(env.count_terms());
    env.allow_terms(room.min(MAX_NEW_TERMS));
}

/// Runs `check`, which fails once it has made the terms that one item may.
pub fn within_budget<T>(env: &mut Env, check: impl FnOnce(&mut Env) -> T) -> T {
    env.allow_terms(MAX_NEW_TERMS);
    let outcome = check(env);
    env.allow_terms(usize::MAX);
    outcome
}
