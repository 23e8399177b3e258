//! The hand-written judgement of steps and goals, which guides a search that has no network.
//!
//! A step's weight is that of its kind, below, times its [`progress`]. A structural induction has 1.

use peano_kernel::{Env, Node, Term};

pub const SIMPLIFY: f32 = 8.0;
pub const USE: f32 = 3.0;
/// For the most general form. Each of the next few gets a share of the one before it.
pub const GENERALISE: f32 = 1.2;
pub const LESS_GENERAL: f32 = 0.7;

/// Splitting a test ends, while a recursive value can be split for ever.
pub const SPLIT_TEST: f32 = 5.0;
pub const SPLIT_VARIABLE: f32 = 0.3;
/// Without a hypothesis to keep, an induction gives the same cases and more.
pub const SPLIT_BARE_VARIABLE: f32 = 0.05;
pub const SPLIT_CALL: f32 = 0.04;
/// The share of these for a side of the conclusion, which blocks nothing.
pub const SIDE: f32 = 0.03;

pub const INDUCT_ALONG_RECURSION: f32 = 2.5;
pub const INDUCT_ON_DISTANCE: f32 = 0.5;
/// On a measure, or on a variable that blocks nothing.
pub const INDUCT_BLINDLY: f32 = 0.02;
/// What an induction gains for each further call that it unblocks.
pub const FURTHER_CALL: f32 = 0.2;
/// An old hypothesis would become a condition of the new one. It is better used or dropped first.
pub const UNDER_OLD_HYPOTHESIS: f32 = 0.1;

/// The difficulty at which a goal's value is a half.
const USUAL_DIFFICULTY: f32 = 100.0;
/// What a hypothesis counts for. One with binders counts less, since it helps more than it hinders.
const FACT: f32 = 0.5;
const RULE: f32 = 0.2;

/// How much more promising a step is for leaving `results` of `goal`, around 1.
pub fn progress(env: &Env, goal: Term, results: &[Term]) -> f32 {
    let after: f32 = results.iter().map(|&result| difficulty(env, result)).sum();
    (difficulty(env, goal) / after.max(1.0)).clamp(0.1, 2.0).powi(2)
}

/// A guess at the chance of proving `goal`.
pub fn value(env: &Env, goal: Term) -> f32 {
    1.0 / (1.0 + difficulty(env, goal) / USUAL_DIFFICULTY)
}

fn difficulty(env: &Env, goal: Term) -> f32 {
    match env.node(goal) {
        Node::Pi(domain, rest) => {
            let share = if matches!(env.node(domain), Node::Pi(..)) { RULE } else { FACT };
            share * env.size(domain) as f32 + difficulty(env, rest)
        }
        _ => env.size(goal) as f32,
    }
}
