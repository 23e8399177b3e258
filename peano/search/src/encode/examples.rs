//! Encoding what is kept as text: the rules, and the states and moves of training examples.

use std::sync::Arc;

use peano_syntax::Sequent;

use super::batch::Encoded;
use super::tokens::Reading;
use crate::calculus::Calculus;
use crate::moves::{Kind, Mover, Offer};
use crate::rule::Source;
use crate::settings::MoveSettings;
use crate::sketch::Sketch;
use crate::state::{Context, Entry};

impl Calculus {
    pub fn token_rows(&self) -> usize {
        self.vocabulary.token_rows()
    }

    /// The statement of each rule on offer, with its number.
    pub fn encode_rules(&self) -> Vec<(u32, Encoded)> {
        let numbered = self.rules.iter().filter_map(|rule| {
            let (Source::Premise(number) | Source::Lemma(number)) = rule.source else {
                return None;
            };
            let reading = Reading::of_rule(self, &self.env, rule.telescope.after(0).term);
            Some((number, Encoded { tokens: reading.tokens, ..Encoded::default() }))
        });
        numbered.collect()
    }

    /// Each state with its moves, and with the one that its action names as the target.
    ///
    /// Gives `None` for a state that search settles without the model: it has one move, or a move
    /// that closes it. An action that is not on offer leaves the target unset.
    pub fn encode_lessons(
        self: &Arc<Self>,
        lessons: &[(String, Option<String>)],
        settings: MoveSettings,
    ) -> Result<Vec<Option<Encoded>>, String> {
        let mut mover = Mover::new(self.clone(), settings);
        lessons
            .iter()
            .map(|(state, action)| encode_lesson(&mut mover, state, action.as_deref()))
            .collect()
    }
}

fn encode_lesson(
    mover: &mut Mover,
    state: &str,
    action: Option<&str>,
) -> Result<Option<Encoded>, String> {
    let written = action.unwrap_or_default();
    let results = written.splitn(4, ' ').nth(3).unwrap_or_default();
    let Sequent { context, goal, listed } =
        Sequent::parse(&mut mover.env, mover.calculus.signature(), state, results)
            .map_err(|e| e.to_string())?;
    let entries = context.into_iter().map(|term| Entry::of(&mut mover.env, term));
    let context = Context { entries: entries.collect() };

    let moves = mover.moves(&context, goal).list;
    if moves.len() < 2 || moves.iter().any(|offer| offer.step.closes) {
        return Ok(None);
    }
    let listed: Vec<Sketch> = listed.into_iter().map(Sketch::Real).collect();
    let is_named = |Offer { step, .. }: &Offer| match written.split(' ').next() {
        Some("intro") => step.kind == Kind::Intro,
        Some("show" | "construct") => step.kind.is_forward() && step.results[..] == listed,
        Some("apply" | "suffices") => !step.kind.is_forward() && step.results[..] == listed,
        _ => false,
    };
    let target = moves.iter().position(is_named);
    Ok(Some(Encoded { target, ..Encoded::state(mover, &context, goal, &moves) }))
}
