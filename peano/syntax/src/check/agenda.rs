//! Writing a script a step at a time. An empty block, `{ }`, leaves its goal for later steps.
//!
//! Open goals are assumed while a step is tried, so only `check_proof` on the whole script counts.

use std::sync::Arc;

use peano_kernel::{Env, Term};

use super::budget::within_budget;
use super::open_goal::OpenGoal;
use super::suggestions::diagnose;
use crate::ast::{Action, GoalBlock, Step};
use crate::elaborate::{Elaborator, ProofState};
use crate::read::peano::{Parser, before_brace};
use crate::signature::Signature;
use crate::text::{Diagnostic, Fault, Origin, Source};

#[derive(Clone)]
enum Pending {
    Prove(OpenGoal),
    /// A line that opens or closes a block.
    Write(Arc<str>),
}

/// What is left of a proof. Goals are taken in order, so the script only grows at its end.
#[derive(Clone)]
pub struct Agenda {
    /// The next is last.
    pending: Vec<Pending>,
}

impl Agenda {
    /// Reads what a theorem may state, which is any type, and gives it with its agenda.
    pub fn pose(
        env: &mut Env,
        signature: &Signature,
        text: &str,
    ) -> Result<(Term, Self), Diagnostic> {
        let source = Source::new(Origin::start_of("statement"), text);
        let target = within_budget(env, |env| {
            let mut parser = Parser::new(&source.text);
            let written = parser.term()?;
            parser.accept(".");
            parser.expect_end()?;
            let mut elaborator = Elaborator::new(env, signature);
            let (statement, _) = elaborator.quantified(&written)?;
            elaborator.normal(statement, written.at)
        });
        let target = target.map_err(|fault| diagnose(&source, signature, fault))?;
        let goal = OpenGoal { hypotheses: Arc::new([]), target };
        Ok((target, Agenda { pending: vec![Pending::Prove(goal)] }))
    }

    pub fn goals(&self) -> impl Iterator<Item = &OpenGoal> {
        self.pending.iter().rev().filter_map(|next| match next {
            Pending::Prove(goal) => Some(goal),
            Pending::Write(_) => None,
        })
    }

    /// Takes the steps in `text` on the first goal, and adds their lines to `script`.
    /// After an error both are unfit for further use.
    pub fn take(
        &mut self,
        env: &mut Env,
        signature: &Signature,
        text: &str,
        script: &mut Vec<String>,
    ) -> Result<(), Diagnostic> {
        let source = Source::new(Origin::start_of("step"), text);
        let outcome = within_budget(env, |env| self.take_all(env, signature, &source.text, script));
        outcome.map_err(|fault| diagnose(&source, signature, fault))
    }

    fn take_all(
        &mut self,
        env: &mut Env,
        signature: &Signature,
        text: &str,
        script: &mut Vec<String>,
    ) -> Result<(), Fault> {
        let mut parser = Parser::new(text);
        let steps = parser.steps()?;
        parser.expect_end()?;
        if steps.is_empty() {
            return Err(Fault::new(0, "expected a proof step"));
        }
        for (index, step) in steps.iter().enumerate() {
            let Some(Pending::Prove(goal)) = self.pending.pop() else {
                return Err(Fault::new(step.at, "no goal is left"));
            };
            let end = steps.get(index + 1).map_or(text.len(), |next| next.at);
            let pending = perform(env, signature, &goal, step, &text[..end])?;
            self.pending.extend(pending.into_iter().rev());
            // As in a script, further steps may follow one that closes the goal.
            self.advance(env, signature, script, index + 1 == steps.len());
        }
        Ok(())
    }

    /// Writes the lines that are due, up to the first goal that does not close by itself.
    fn advance(
        &mut self,
        env: &mut Env,
        signature: &Signature,
        script: &mut Vec<String>,
        closes: bool,
    ) {
        while let Some(next) = self.pending.last() {
            match next {
                Pending::Write(line) => script.push(line.to_string()),
                Pending::Prove(goal) if closes && goal.is_known(env, signature) => {}
                Pending::Prove(_) => return,
            }
            self.pending.pop();
        }
    }
}

/// What replaces `goal` after `step`, which ends where `text` does.
fn perform<'a>(
    env: &'a mut Env,
    signature: &'a Signature,
    goal: &'a OpenGoal,
    step: &Step<'a>,
    text: &str,
) -> Result<Vec<Pending>, Fault> {
    let mut elaborator = goal.elaborator(env, signature);
    let write = |line: &str| Pending::Write(line.trim().into());
    let head = |block: &GoalBlock| before_brace(&text[block.goal.at..]).trim();
    let open_block = |opening: String, target| {
        let open = OpenGoal { hypotheses: goal.hypotheses.clone(), target };
        [write(&opening), Pending::Prove(open), write("}")]
    };
    match &step.action {
        Action::Apply { rule, blocks } if blocks.iter().all(|each| each.steps.is_empty()) => {
            let mut pending = vec![write(&format!("apply {}.", rule.text))];
            for block in blocks {
                let target = elaborator.normal_type(&block.goal)?;
                elaborator.bind(None, target, block.goal.at)?;
                pending.extend(open_block(format!("goal {} {{", head(block)), target));
            }
            elaborator.apply(*rule, blocks, goal.target)?;
            Ok(pending)
        }
        Action::Reduce { blocks, .. }
            if blocks.first().is_some_and(|_| blocks.iter().all(|each| each.steps.is_empty())) =>
        {
            let mut pending =
                vec![write(text[step.at..blocks[0].goal.at].trim_end().trim_end_matches("goal"))];
            let mut stated = Vec::new();
            for block in blocks {
                stated.push(elaborator.normal_type(&block.goal)?);
                pending.extend(open_block(
                    format!("goal {} {{", head(block)),
                    stated[stated.len() - 1],
                ));
            }
            elaborator.check_reduction(step, &stated, goal.target)?;
            Ok(pending)
        }
        Action::Have { name, block } if block.steps.is_empty() => {
            let target = elaborator.normal_type(&block.goal)?;
            elaborator.bind(name.map(|name| name.text), target, block.goal.at)?;
            let opening = format!("{}{} {{", &text[step.at..block.goal.at], head(block));
            let rest = goal.extended(&mut elaborator, goal.target, step.at)?;
            Ok(open_block(opening, target).into_iter().chain([Pending::Prove(rest)]).collect())
        }
        action => {
            let mut open = ProofState::new(goal.target);
            elaborator.step(step, Some(&mut open))?;
            let rest = goal.extended(&mut elaborator, open.current, step.at)?;
            // Steps may follow here, which a script's `halt` forbids.
            let line = (!matches!(action, Action::Halt)).then(|| write(&text[step.at..]));
            Ok(line.into_iter().chain([Pending::Prove(rest)]).collect())
        }
    }
}
