//! Encoding what is met outside a search: the rules, and the states of proofs and lessons.

use peano_kernel::Term;
use peano_syntax::Sequent;

use super::batch::Encoded;
use super::features::encode_state;
use super::tokens::Tokeniser;
use super::vocabulary::Vocabulary;
use crate::moves::{Effect, Mover, Offer, kind_of_verb};
use crate::theory::{Calculus, Context, Entry, Lazy, Provenance};

/// The statement of each rule on offer, with its number.
pub fn encode_rules(calculus: &Calculus, vocabulary: &Vocabulary) -> Vec<(u32, Encoded)> {
    let numbered = calculus.rules.iter().filter_map(|rule| {
        let (Provenance::Premise(number) | Provenance::Lemma(number)) = rule.provenance else {
            return None;
        };
        let statement = rule.telescope.after(0).term;
        let tokeniser = Tokeniser::of_rule(calculus, vocabulary, &calculus.env, statement);
        Some((number, Encoded { tokens: tokeniser.tokens, ..Encoded::default() }))
    });
    numbered.collect()
}

/// A lesson's state with its moves, and with the one that `action` names as the target.
pub fn encode_lesson(
    vocabulary: &Vocabulary,
    mover: &mut Mover,
    state: &str,
    action: Option<&str>,
) -> Result<Option<Encoded>, String> {
    let mut words = action.unwrap_or_default().splitn(4, ' ');
    let (kind, results) = (words.next().and_then(kind_of_verb), words.nth(2).unwrap_or_default());
    let Sequent { context, goal, listed } =
        Sequent::parse(&mut mover.env, mover.calculus.signature(), state, results)
            .map_err(|e| e.to_string())?;
    let entries = context.into_iter().map(|term| Entry::of(&mut mover.env, term));
    let context = Context { entries: entries.collect() };
    Ok(encode_choice(
        vocabulary,
        mover,
        &context,
        goal,
        kind.map(|kind| (kind.effect, &listed[..])),
    ))
}

/// A state with its moves. The target is that with the effect and the results of `taken`, if any.
///
/// Gives `None` for a state that search settles without the network: it has one move, or a move
/// that closes it.
pub fn encode_choice(
    vocabulary: &Vocabulary,
    mover: &mut Mover,
    context: &Context,
    goal: Term,
    taken: Option<(Effect, &[Term])>,
) -> Option<Encoded> {
    let moves = mover.moves(context, goal).list;
    if moves.len() < 2 || moves.iter().any(|offer| offer.step.closes) {
        return None;
    }
    let is_taken = |Offer { step, .. }: &Offer| match taken {
        Some((Effect::Introduce, _)) => step.effect() == Effect::Introduce,
        Some((effect, results)) => {
            step.effect().is_forward() == effect.is_forward()
                && step.results.iter().copied().eq(results.iter().copied().map(Lazy::Interned))
        }
        None => false,
    };
    let target = moves.iter().position(is_taken);
    Some(Encoded { target, ..encode_state(vocabulary, mover, context, goal, &moves) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{NAT, ZERO_ADD, engine, settings, with_lemmas};

    #[test]
    fn a_lesson_names_its_target_by_its_results() {
        let engine = engine(NAT);
        let mut mover = engine.mover(settings().moves);
        let mut target = |state, action| {
            encode_lesson(&engine.vocabulary, &mut mover, state, action)
                .map(|it| it.map(|it| it.target))
        };
        let state = "|- (= (+ z z) (s z))";
        assert_eq!(target(state, Some("suffices +_z => (= z (s z))")), Ok(Some(Some(1))));
        assert_eq!(target(state, Some("suffices +_z => (= z z)")), Ok(Some(None)));
        assert_eq!(target("|- (= (+ z z) z)", None), Ok(None));
        assert!(target("|- (= y z)", None).is_err());
    }

    #[test]
    fn rules_are_numbered_premises_first() {
        let rules = with_lemmas(NAT, &[ZERO_ADD]).encode_rules();
        assert_eq!(rules.iter().map(|&(number, _)| number).collect::<Vec<_>>(), [0, 1, 2, 3, 4]);
        // z 'a + 'a = and the quantifier.
        assert_eq!(rules[4].1.token_count(), 6);
    }
}
