//! What a state teaches the network, as the text of a training example.

use peano_kernel::Env;
use serde::Serialize;

use super::names::Names;
use super::replay::CheckedMove;
use crate::theory::Calculus;

/// The move to take in a state, if one is known, and how promising the state is.
#[derive(Clone, Debug, Serialize)]
pub struct Lesson {
    pub state: String,
    /// A move is written by its results, which tell it from the state's other moves.
    pub action: Option<String>,
    pub value: f32,
}

/// The moves of a proof that search would have had to find. A statement that is known needs none.
pub fn searched<'m>(
    calculus: &Calculus,
    env: &mut Env,
    moves: &'m [CheckedMove],
) -> &'m [CheckedMove] {
    match moves {
        [only] if only.context.known(calculus, env, only.goal).is_some() => &[],
        _ => moves,
    }
}

pub fn lessons(
    calculus: &Calculus,
    env: &mut Env,
    moves: &[CheckedMove],
    discount: f32,
) -> Vec<Lesson> {
    let mut names = Names::new(calculus);
    let lesson = |CheckedMove { context, goal, kind, rule, results, work, .. }: &CheckedMove| {
        names.set(env, &context.entries);
        let action = rule.map_or(kind.verb.to_owned(), |rule| {
            let results: Vec<String> = results.iter().map(|&each| names.show(env, each)).collect();
            let action =
                format!("{} {} => {}", kind.verb, names.show(env, rule), results.join(", "));
            action.trim_end().to_owned()
        });
        let value = discount.powi(*work as i32);
        Lesson { state: names.state(env, *goal), action: Some(action), value }
    };
    moves.iter().map(lesson).collect()
}
