//! What the big steps share. Each is a tactic of the syntax crate, taken on a goal with an empty
//! context, and leaves such goals again.

use std::rc::Rc;
use std::sync::Arc;

use peano_kernel::{Env, Node, Term};
use peano_syntax::{Lemmas, Printer, Reasoner, Reduction, Subgoal, Tactic, Terms};
use smallvec::SmallVec;

use super::expansion::{Analysis, Expansion};
use super::kind::{Effect, Focus, Kind, Move};
use super::prior;
use super::recipe::Recipe;
use crate::theory::{Calculus, Provenance};

/// A state tries no more tactics of one kind.
const MAX_CANDIDATES: usize = 48;
/// Nor once those that it has tried took so many rewrites.
const MAX_WORK: u32 = 50_000;

/// What a big step's kind has, apart from its verb and its label.
pub const BIG_STEP: Kind = Kind {
    verb: "",
    effect: Effect::Reduce,
    label: 0,
    // A state that a tester refutes has no big steps, so testing it twice would gain nothing.
    is_safe: |_, _| true,
    justify: |calculus, env, goal, taken| {
        Some(carry_out(calculus, env, goal, taken, &calculus.lemmas)?.proof)
    },
    words,
    line: |words| match words.result {
        "" => words.rule.to_owned(),
        only => format!("{} to {only}", words.rule),
    },
};

/// A tactic that is worth trying, and how promising its kind of step is here.
pub struct Candidate {
    pub tactic: Tactic,
    pub weight: f32,
}

pub type Propose = fn(&mut Expansion, &Analysis) -> Vec<Candidate>;

impl Expansion<'_> {
    pub fn reasoner(&mut self) -> Reasoner<'_> {
        self.calculus.reasoner(self.env, &self.calculus.lemmas, false)
    }

    pub fn analysis(&mut self) -> Rc<Analysis> {
        if self.analysis.is_none() {
            let goal = Subgoal::open(self.env, self.calculus.signature(), self.goal);
            let has_rules = goal
                .hypotheses
                .iter()
                .any(|fact| matches!(self.env.node(fact.claim), Node::Pi(..)));
            let obstacles = self.reasoner().obstacles(&goal);
            self.analysis = Some(Rc::new(Analysis { goal, obstacles, has_rules }));
        }
        self.analysis.clone().expect("it was just made")
    }

    /// Offers each candidate that fits and changes the goal, or only the one of `recipe`.
    pub fn offer_tactics(&mut self, kind: &'static Kind, propose: Propose, recipe: Option<Recipe>) {
        let analysis = self.analysis();
        let mut spent = 0;
        let candidates = (0..).zip(propose(self, &analysis)).take(MAX_CANDIDATES);
        for (site, Candidate { tactic, weight }) in
            candidates.filter(|(site, _)| recipe.is_none_or(|it| it.site == *site))
        {
            if spent > MAX_WORK {
                self.found.capped = true;
                return;
            }
            let mut reasoner = self.reasoner();
            let taken = reasoner.take(&analysis.goal, &tactic);
            spent += reasoner.work_spent();
            let Ok(Reduction { goals, .. }) = taken else { continue };
            if goals.contains(&self.goal) {
                continue;
            }
            let weight = weight * prior::progress(self.env, self.goal, &goals);
            let (rule, subjects) = match tactic {
                Tactic::Induct { rule, ref terms } => (rule, SmallVec::from_slice(terms)),
                Tactic::Split(term) => (Env::KIND, SmallVec::from_slice(&[term])),
                Tactic::Use(how) => {
                    (analysis.goal.hypotheses[how.hypothesis].proof, SmallVec::new())
                }
                Tactic::Simplify | Tactic::Generalise(_) => (Env::KIND, SmallVec::new()),
            };
            let step = Move {
                focus: Focus::Whole,
                is_reversed: matches!(tactic, Tactic::Use(how) if how.is_reversed),
                closes: goals.is_empty(),
                tactic: Some(Arc::new(tactic)),
                ..Move::new(kind, rule, subjects, goals.into())
            };
            (self.recipe.site, self.recipe.ordinal) = (site, 0);
            self.is_settled |= step.closes;
            self.offer_weighted(
                step,
                self.calculus.provenance_of(rule).unwrap_or(Provenance::Hypothesis),
                weight,
            );
            if self.is_settled {
                return;
            }
        }
    }
}

/// With a proof, if these lemmas are enough to leave the move's results.
fn carry_out(
    calculus: &Calculus,
    env: &mut Env,
    goal: Term,
    taken: &Move,
    lemmas: &Lemmas,
) -> Option<Reduction> {
    let goal = Subgoal::open(env, calculus.signature(), goal);
    let reduction =
        calculus.reasoner(env, lemmas, true).take(&goal, taken.tactic.as_ref()?).ok()?;
    (reduction.goals[..] == taken.results[..]).then_some(reduction)
}

/// The step as a script has it, up to the goals that it leaves.
fn words(calculus: &Calculus, env: &mut Env, goal: Term, taken: &Move) -> Option<String> {
    let mut cited = cited_lemmas(calculus, env, goal, taken)?;
    let opened = Subgoal::open(env, calculus.signature(), goal);
    let is_structural = |env: &mut Env, rule, terms: &[Term]| {
        let sort = env.infer(terms[0]).ok().and_then(|ty| calculus.signature().roles(env).sort(ty));
        sort.is_some_and(|sort| sort.induction == rule)
    };
    if let Tactic::Induct { rule, ref terms } = **taken.tactic.as_ref()?
        && !is_structural(env, rule, terms)
    {
        cited.insert(0, rule);
    }
    let mut printer = Printer::new(env, calculus.signature());
    let names = opened.inputs().iter().zip(printer.input_names(goal));
    let mut printer = printer.with_locals(names.filter_map(|(&local, name)| Some((local, name?))));
    let mut list = |terms: &[Term]| {
        terms.iter().map(|&term| printer.show(term)).collect::<Vec<_>>().join(", ")
    };
    let subject = match **taken.tactic.as_ref()? {
        Tactic::Induct { .. } | Tactic::Split(_) => format!(" on {}", list(&taken.arguments)),
        Tactic::Use(how) => format!(" hypothesis {}", how.hypothesis + 1),
        Tactic::Simplify | Tactic::Generalise(_) => String::new(),
    };
    let by = if cited.is_empty() { String::new() } else { format!(" by {}", list(&cited)) };
    Some(format!("{}{subject}{by}", taken.kind.verb))
}

/// Those in its proof if they suffice, and else all that applied, in the order in which they are tried.
fn cited_lemmas(calculus: &Calculus, env: &mut Env, goal: Term, taken: &Move) -> Option<Vec<Term>> {
    let Reduction { proof, lemmas: applied, .. } =
        carry_out(calculus, env, goal, taken, &calculus.lemmas)?;
    let applied: Vec<_> =
        calculus.lemmas.facts().filter(|fact| applied.contains(&fact.proof)).collect();
    let mut needed = applied.clone();
    needed.retain(|fact| env.any_part(proof, |part| part == fact.proof));
    let fewer = Lemmas::new(env, calculus.signature(), needed.iter().copied());
    let suffice =
        needed.len() == applied.len() || carry_out(calculus, env, goal, taken, &fewer).is_some();
    Some(if suffice { needed } else { applied }.iter().map(|fact| fact.proof).collect())
}
