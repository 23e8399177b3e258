//! What a state teaches the network, as the text of a training example.

use peano_kernel::Env;
use serde::Serialize;

use super::names::Names;
use super::replay::CheckedMove;
use crate::moves::Effect;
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
        // A big step may cite no rule.
        let rule = rule
            .map(|rule| names.show(env, rule))
            .or((kind.effect == Effect::Reduce).then(|| "_".to_owned()));
        let action = rule.map_or(kind.verb.to_owned(), |rule| {
            let results: Vec<String> = results.iter().map(|&each| names.show(env, each)).collect();
            let action = format!("{} {rule} => {}", kind.verb, results.join(", "));
            action.trim_end().to_owned()
        });
        let value = discount.powi(*work as i32);
        Lesson { state: names.state(env, *goal), action: Some(action), value }
    };
    moves.iter().map(lesson).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{LISTS, WEATHER, engine};
    use crate::proof::replay::replay;

    fn taught(theory: &str, statement: &str, script: &str) -> Vec<String> {
        let calculus = engine(theory).calculus;
        let env = &mut calculus.workspace();
        let moves = replay(&calculus, env, statement, script).unwrap();
        let moves = searched(&calculus, env, &moves);
        let show = |it: Lesson| format!("{} / {} / {}", it.state, it.action.unwrap(), it.value);
        lessons(&calculus, env, moves, 0.5).into_iter().map(show).collect()
    }

    #[test]
    fn each_step_teaches_its_move_and_a_value_that_falls_with_the_work_left() {
        let script = "intro r : rain. show wet by soaks. apply slides.";
        let expected = [
            "|- [rain -> slips] / intro / 0.25",
            "h1 : rain |- slips / show soaks => wet / 0.25",
            "h1 : rain, h2 : wet |- slips / apply slides => / 0.5",
        ];
        assert_eq!(taught(WEATHER, "[rain -> slips]", script), expected);
    }

    #[test]
    fn an_axiom_teaches_nothing() {
        assert!(
            taught(LISTS, "(= (rev nil) nil)", "show (= (rev nil) nil) by rev_nil.").is_empty()
        );
    }
}
