//! Encoding what is kept as text: the rules, and the states and moves of training examples.

use peano_syntax::Sequent;

use super::batch::Encoded;
use super::features::encode_state;
use super::tokens::Reading;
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
        let reading = Reading::of_rule(calculus, vocabulary, &calculus.env, statement);
        Some((number, Encoded { tokens: reading.tokens, ..Encoded::default() }))
    });
    numbered.collect()
}

/// A state with its moves, and with the one that `action` names as the target.
///
/// Gives `None` for a state that search settles without the network: it has one move, or a move
/// that closes it. An action that is not on offer leaves the target unset.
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

    let moves = mover.moves(&context, goal).list;
    if moves.len() < 2 || moves.iter().any(|offer| offer.step.closes) {
        return Ok(None);
    }
    let listed: Vec<Lazy> = listed.into_iter().map(Lazy::Interned).collect();
    let is_named = |Offer { step, .. }: &Offer| match kind.map(|kind| kind.effect) {
        Some(Effect::Introduce) => step.effect() == Effect::Introduce,
        Some(effect) => {
            step.effect().is_forward() == effect.is_forward() && step.results[..] == listed
        }
        None => false,
    };
    let target = moves.iter().position(is_named);
    Ok(Some(Encoded { target, ..encode_state(vocabulary, mover, &context, goal, &moves) }))
}
