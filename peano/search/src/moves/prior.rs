//! The hand-written judgement of goals, which guides a search that has no network.

use peano_kernel::{Env, Node, Term};

/// The difficulty at which a goal's value is a half.
const USUAL: f32 = 60.0;

/// How much more promising a step is for leaving `results` of `goal`, around 1.
pub fn progress(env: &Env, goal: Term, results: &[Term]) -> f32 {
    let after: f32 = results.iter().map(|&result| difficulty(env, result)).sum();
    (difficulty(env, goal) / after.max(1.0)).clamp(0.1, 2.0).powf(knob("P", 1.0))
}

/// A guess at the chance of proving `goal`.
pub fn value(env: &Env, goal: Term) -> f32 {
    1.0 / (1.0 + difficulty(env, goal) / knob("U", USUAL))
}

/// Its size. A hypothesis with binders counts less, since it helps more than it hinders.
fn difficulty(env: &Env, goal: Term) -> f32 {
    match env.node(goal) {
        Node::Pi(domain, rest) => {
            let share = if matches!(env.node(domain), Node::Pi(..)) {
                knob("R", 0.2)
            } else {
                knob("H", 0.5)
            };
            share * env.size(domain) as f32 + difficulty(env, rest)
        }
        _ => env.size(goal) as f32,
    }
}

pub fn knob(name: &str, default: f32) -> f32 {
    static KNOBS: std::sync::OnceLock<Vec<(String, f32)>> = std::sync::OnceLock::new();
    let read = || {
        std::env::vars()
            .filter_map(|(k, v)| Some((k.strip_prefix("K_")?.to_owned(), v.parse().ok()?)))
            .collect()
    };
    KNOBS.get_or_init(read).iter().find(|(own, _)| own == name).map_or(default, |it| it.1)
}
