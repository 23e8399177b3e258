//! Writing a script a step at a time. An empty block, `{ }`, leaves its goal for later steps.
//!
//! Open goals are assumed while a step is tried, so only `check_proof` on the whole script counts.

use std::sync::Arc;

use peano_kernel::{Env, Term};

use super::budget::within_budget;
use super::open_goal::OpenGoal;
use crate::ast::{Action, Claim, Step};
use crate::elaborate::{Goal, Scope};
use crate::read::peano::{Parser, before_brace};
use crate::signature::Signature;
use crate::text::{Diagnostic, Fault, Origin, Source};

#[derive(Clone)]
enum Task {
    Prove(OpenGoal),
    /// A line that opens or closes a block.
    Write(Arc<str>),
}

/// What is left of a proof. Goals are taken in order, so the script only grows at its end.
#[derive(Clone)]
pub struct Agenda {
    /// The next is last.
    tasks: Vec<Task>,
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
            Scope::new(env, signature).goal(&written)
        });
        let target = target.map_err(|fault| source.locate(fault))?;
        let goal = OpenGoal { hypotheses: Arc::new([]), target };
        Ok((target, Agenda { tasks: vec![Task::Prove(goal)] }))
    }

    pub fn goals(&self) -> impl Iterator<Item = &OpenGoal> {
        self.tasks.iter().rev().filter_map(|task| match task {
            Task::Prove(goal) => Some(goal),
            Task::Write(_) => None,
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
        outcome.map_err(|fault| source.locate(fault))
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
            let Some(Task::Prove(goal)) = self.tasks.pop() else {
                return Err(Fault::new(step.at, "no goal is left"));
            };
            let end = steps.get(index + 1).map_or(text.len(), |next| next.at);
            let tasks = perform(env, signature, &goal, step, &text[..end])?;
            self.tasks.extend(tasks.into_iter().rev());
            // As in a script, further steps may follow one that closes the goal.
            self.settle(env, signature, script, index + 1 == steps.len());
        }
        Ok(())
    }

    /// Writes the lines that are due, up to the first goal that does not close by itself.
    fn settle(
        &mut self,
        env: &mut Env,
        signature: &Signature,
        script: &mut Vec<String>,
        closes: bool,
    ) {
        while let Some(task) = self.tasks.last() {
            match task {
                Task::Write(line) => script.push(line.to_string()),
                Task::Prove(goal) if closes && goal.is_known(env, signature) => {}
                Task::Prove(_) => return,
            }
            self.tasks.pop();
        }
    }
}

/// The tasks that replace `goal` after `step`, which ends where `text` does.
fn perform<'a>(
    env: &'a mut Env,
    signature: &'a Signature,
    goal: &'a OpenGoal,
    step: &Step<'a>,
    text: &str,
) -> Result<Vec<Task>, Fault> {
    let mut scope = goal.scope(env, signature);
    let write = |line: &str| Task::Write(line.trim().into());
    let head = |claim: &Claim| before_brace(&text[claim.goal.at..]).trim();
    let block = |opening: String, target| {
        let open = OpenGoal { hypotheses: goal.hypotheses.clone(), target };
        [write(&opening), Task::Prove(open), write("}")]
    };
    match &step.action {
        Action::Apply { rule, blocks } if blocks.iter().all(|each| each.steps.is_empty()) => {
            let mut tasks = vec![write(&format!("apply {}.", rule.text))];
            for claim in blocks {
                let target = scope.goal(&claim.goal)?;
                scope.bind(None, target, claim.goal.at)?;
                tasks.extend(block(format!("goal {} {{", head(claim)), target));
            }
            scope.apply(*rule, blocks, goal.target)?;
            Ok(tasks)
        }
        Action::Have { name, claim } if claim.steps.is_empty() => {
            let target = scope.goal(&claim.goal)?;
            scope.bind(name.map(|name| name.text), target, claim.goal.at)?;
            let opening = format!("{}{} {{", &text[step.at..claim.goal.at], head(claim));
            let rest = goal.extended(&mut scope, goal.target, step.at)?;
            Ok(block(opening, target).into_iter().chain([Task::Prove(rest)]).collect())
        }
        action => {
            let mut open = Goal::new(goal.target);
            scope.step(step, Some(&mut open))?;
            let rest = goal.extended(&mut scope, open.current, step.at)?;
            // Steps may follow here, which a script's `halt` forbids.
            let line = (!matches!(action, Action::Halt)).then(|| write(&text[step.at..]));
            Ok(line.into_iter().chain([Task::Prove(rest)]).collect())
        }
    }
}
