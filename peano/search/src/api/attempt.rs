//! One proof that an outside player builds step by step, with the moves of search on offer.

use peano_kernel::{Env, Term};
use peano_syntax::{Agenda, OpenGoal, Printer, check_proof};

use super::engine::Engine;
use crate::moves::{Effect, Move, MoveSettings, Mover, Wording};
use crate::proof::declare;
use crate::theory::{Context, Entry};

/// A hypothesis as text: its name (`_` if it has none), its type, and an object's value.
pub type HypothesisText = (String, String, Option<String>);

pub struct Attempt {
    mover: Mover,
    statement: Term,
    /// After each number of actions: what is left, and how many lines are written.
    stages: Vec<(Agenda, usize)>,
    script: Vec<String>,
}

impl Attempt {
    pub fn new(engine: &Engine, statement: &str, settings: MoveSettings) -> Result<Self, String> {
        let mut mover = engine.mover(settings);
        let Mover { calculus, env, .. } = &mut mover;
        let (statement, agenda) = Agenda::pose(env, calculus.signature(), statement)
            .map_err(|error| error.to_string())?;
        Ok(Attempt { mover, statement, stages: vec![(agenda, 0)], script: Vec::new() })
    }

    /// Forgets all but the first `depth` actions.
    pub fn rewind(&mut self, depth: usize) {
        self.stages.truncate(depth.saturating_add(1));
        self.script.truncate(self.stages[self.stages.len() - 1].1);
    }

    /// Takes all of `steps` as one action, or none. If no goal is left, the kernel has agreed.
    pub fn run(&mut self, steps: &[String]) -> Result<(), String> {
        let mut agenda = self.agenda().clone();
        let Mover { calculus, env, .. } = &mut self.mover;
        let (signature, script) = (calculus.signature(), &mut self.script);
        let mut outcome =
            steps.iter().try_for_each(|step| agenda.take(env, signature, step, script));
        if outcome.is_ok() && agenda.goals().next().is_none() {
            outcome = check_proof(env, signature, self.statement, &script.join("\n")).map(drop);
        }
        match &outcome {
            Ok(()) => self.stages.push((agenda, self.script.len())),
            Err(_) => self.rewind(self.stages.len()),
        }
        outcome.map_err(|error| error.message)
    }

    /// The lines so far. Once no goal is left, they are a script that checks.
    pub fn script(&self) -> &[String] {
        &self.script
    }

    /// Each open goal's hypotheses and conclusion.
    pub fn goals(&self) -> Vec<(Vec<HypothesisText>, String)> {
        let show = |goal: &OpenGoal| {
            let mut printer = self.printer(goal);
            let hypotheses = goal.hypotheses.iter().map(|each| {
                let is_object = !is_local(&self.mover.env, each.value);
                let name = each.name.as_deref().unwrap_or("_").to_owned();
                (name, printer.show(each.ty), is_object.then(|| printer.show(each.value)))
            });
            (hypotheses.collect(), printer.show(goal.target))
        };
        self.agenda().goals().map(show).collect()
    }

    /// The first goal's moves in search's order, each as a step and whether it closes the goal.
    pub fn moves(&mut self) -> Vec<(String, bool)> {
        let Some(goal) = self.agenda().goals().next().cloned() else { return Vec::new() };
        let entries = goal.hypotheses.iter().map(|each| Entry::of(&mut self.mover.env, each.value));
        let context = Context { entries: entries.collect() };
        // Only the statement itself can be open although it is known.
        if context.known(&self.mover.calculus, &mut self.mover.env, goal.target).is_some() {
            return vec![("halt.".to_owned(), true)];
        }
        let offers = self.mover.moves(&context, goal.target).list;
        let moves: Vec<Move> = offers.into_iter().map(|o| self.mover.intern(o.step)).collect();
        let mut steps: Vec<_> = moves.iter().map(|m| (self.write(&goal, m), m.closes)).collect();
        if self.hides_names(&goal) {
            let Mover { calculus, env, .. } = &mut self.mover;
            let agenda = &self.stages[self.stages.len() - 1].0;
            steps.retain(|(step, _)| {
                agenda.clone().take(env, calculus.signature(), step, &mut Vec::new()).is_ok()
            });
        }
        steps
    }

    /// Whether a move may need something that has no name, or whose name means another thing now.
    fn hides_names(&self, goal: &OpenGoal) -> bool {
        goal.hypotheses.iter().enumerate().any(|(place, each)| {
            each.name.as_deref().is_none_or(|name| {
                self.mover.calculus.signature().get(name).is_some()
                    || goal.hypotheses[..place].iter().any(|earlier| earlier.name == each.name)
            })
        })
    }

    fn write(&mut self, goal: &OpenGoal, step: &Move) -> String {
        let env = &mut self.mover.env;
        let added = step.addition(env);
        let added = added.map(|entry| (entry, env.infer(entry.term()).unwrap_or(entry.term())));
        let mut printer = self.printer(goal);
        let rule = printer.show(step.rule);
        let results: Vec<String> = step.results.iter().map(|&each| printer.show(each)).collect();
        let addition =
            added.map(|(entry, ty)| declare(&mut printer, entry, ty).1).unwrap_or_default();
        let result = results.first().map_or("", String::as_str);
        let line =
            (step.kind.line)(&Wording { rule: &rule, result, addition: &addition, is_cited: true });
        let blocks = results.iter().filter(|_| step.effect() == Effect::Split);
        blocks.fold(format!("{line}."), |text, subgoal| format!("{text} goal {subgoal} {{ }}"))
    }

    fn printer(&self, goal: &OpenGoal) -> Printer<'_> {
        let named = goal.hypotheses.iter().rev();
        let named = named.filter_map(|each| Some((each.value, each.name.as_deref()?.to_owned())));
        Printer::new(&self.mover.env, self.mover.calculus.signature()).with_locals(named)
    }

    fn agenda(&self) -> &Agenda {
        &self.stages[self.stages.len() - 1].0
    }
}

fn is_local(env: &Env, term: Term) -> bool {
    matches!(env.node(term), peano_kernel::Node::Local(..))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{WEATHER, engine, settings};

    #[test]
    fn steps_are_taken_all_or_none_and_can_be_taken_back() {
        let mut attempt =
            Attempt::new(&engine(WEATHER), "[rain -> slips]", settings().moves).unwrap();
        assert!(attempt.run(&["intro r : rain.".into(), "apply soaks.".into()]).is_err());
        assert_eq!(attempt.moves(), [("intro h1 : rain.".into(), false)]);
        attempt.run(&["intro r : rain.".into()]).unwrap();
        assert_eq!(attempt.goals(), [(vec![("r".into(), "rain".into(), None)], "slips".into())]);
        let steps: Vec<_> = attempt.moves().into_iter().map(|(step, _)| step).collect();
        assert_eq!(steps, ["apply slides. goal wet { }", "show h1 : wet by soaks."]);
        attempt.run(&[steps[1].clone(), "apply slides.".into()]).unwrap();
        assert!(attempt.goals().is_empty());
        attempt.rewind(1);
        assert_eq!(attempt.script(), ["intro r : rain."]);
    }
}
