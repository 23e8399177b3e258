//! Encoding what is kept as text: the rules, and the states and moves of training examples.

use std::sync::Arc;

use peano_syntax::Sequent;

use super::batch::Encoded;
use super::tokens::Reading;
use crate::calculus::Calculus;
use crate::moves::{Kind, Move, Mover};
use crate::settings::MoveSettings;
use crate::state::{Context, Entry};

impl Calculus {
    pub fn token_rows(&self) -> usize {
        self.vocabulary.token_rows()
    }

    /// The statement of each rule, in the order in which moves number them.
    pub fn encode_rules(&self) -> Vec<Encoded> {
        let statements = self.rules.iter().map(|rule| rule.telescope.after(0).term);
        let readings = statements.map(|statement| Reading::of_rule(self, &self.env, statement));
        readings.map(|reading| Encoded { tokens: reading.tokens, ..Encoded::default() }).collect()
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
    if moves.len() < 2 || moves.iter().any(|step| step.closes) {
        return Ok(None);
    }
    let is_named = |step: &Move| match written.split(' ').next() {
        Some("intro") => step.kind == Kind::Intro,
        Some("show" | "construct") => step.kind.is_forward() && step.results[..] == listed,
        Some("apply" | "suffices") => !step.kind.is_forward() && step.results[..] == listed,
        _ => false,
    };
    let target = moves.iter().position(is_named);
    Ok(Some(Encoded { target, ..Encoded::state(mover, &context, goal, moves.iter()) }))
}
