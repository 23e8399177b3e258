//! What can be said of a statement without a search: whether it is false, trivial, or new.

use peano_kernel::{Node, Term};
use peano_syntax::{Equation, Subgoal, Tactic, Terms, input_names};
use serde::Serialize;

use super::engine::Engine;
use crate::conjecture::pairs;
use crate::moves::{MoveSettings, Mover};
use crate::oracle::{Effort, Simplifier, TestResult, canonical_text, generalise};
use crate::theory::{Claim, Context, Entry, Provenance};

/// So many of a statement's hypotheses are tested for being needless.
const MAX_LEFT_OUT: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Triage {
    Refuted,
    /// Simplifying or one small step proves it, its hypotheses never hold together, or it does not need them all.
    Trivial,
    Open,
}

/// How a theorem would serve as a lemma.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Appraisal {
    pub hypotheses: usize,
    pub is_equation: bool,
    /// It is an equation that simplifies in the same direction in all its instances.
    pub is_oriented: bool,
    /// Simplifying or one small step proves it, or its sides meet under ordered rewriting.
    pub follows_at_once: bool,
    /// The rules simplify a part of it, in a way that they always do.
    pub is_reducible: bool,
    /// Applied backwards it would fit any goal, or leave parameters open.
    pub is_prolific: bool,
}

pub struct Analyser<'a> {
    engine: &'a Engine,
    mover: Mover,
}

impl<'a> Analyser<'a> {
    pub fn new(engine: &'a Engine, settings: MoveSettings) -> Self {
        Analyser { engine, mover: engine.mover(settings) }
    }

    pub fn triage(&mut self, text: &str) -> Result<Triage, String> {
        let (statement, claim) = self.read(text)?;
        let (testers, env) = (&self.engine.testers, &self.mover.env);
        let holds_without = |place| testers.test(env, &claim.without(place), Effort::Quick).holds();
        let is_padded = match testers.test(env, &claim, Effort::Thorough) {
            TestResult::Failed => return Ok(Triage::Refuted),
            // With an atom as its goal, it says that the hypotheses contradict each other.
            TestResult::Vacuous if env.size(claim.goal) > 1 => true,
            _ => (0..claim.hypotheses.len().min(MAX_LEFT_OUT)).any(holds_without),
        };
        let is_trivial = is_padded || self.mover.is_immediate(statement);
        Ok(if is_trivial { Triage::Trivial } else { Triage::Open })
    }

    pub fn counterexample(&mut self, text: &str) -> Result<Option<String>, String> {
        let (statement, claim) = self.read(text)?;
        let names = self.names(statement, text);
        Ok(self.engine.testers.counterexample(&self.mover.env, (&claim, &names)))
    }

    /// Looks for a counterexample until one is found, none can be, or `goes_on` says no.
    pub fn hunt(
        &mut self,
        text: &str,
        goes_on: &mut dyn FnMut() -> bool,
    ) -> Result<Option<String>, String> {
        let (statement, claim) = self.read(text)?;
        let names = self.names(statement, text);
        Ok(self.engine.testers.hunt(&self.mover.env, (&claim, &names), goes_on))
    }

    pub fn appraise(&mut self, text: &str) -> Result<Appraisal, String> {
        let ((statement, claim), calculus) = (self.read(text)?, self.mover.calculus.clone());
        let follows_at_once = Simplifier::joins(&calculus, &mut self.mover.env, &claim)
            || self.mover.is_immediate(statement);
        let (env, mut simplifier) = (&mut self.mover.env, Simplifier::new(&calculus, false));
        let rule = calculus.rule(env, (statement, statement), Provenance::Hypothesis);
        let is_oriented = rule.directions.is_some_and(|[forwards, _]| forwards.order.is_some());
        let (variables, mut in_goal) = (claim.variables(env).len(), Vec::new());
        env.collect_locals(claim.goal, &mut in_goal);
        let sides =
            calculus.equality().and_then(|equality| Equation::of(env, equality, claim.goal));
        let is_variable = |term| matches!(env.node(env.head(term)), Node::Local(..));
        let fits_anything =
            sides.map_or(is_variable(claim.goal), |s| is_variable(s.left) && is_variable(s.right));
        Ok(Appraisal {
            hypotheses: claim.hypotheses.len(),
            is_equation: sides.is_some(),
            is_oriented,
            follows_at_once,
            is_prolific: fits_anything || in_goal.len() < variables,
            is_reducible: claim.parts().any(|part| simplifier.simplify(env, part) != part),
        })
    }

    /// The statement simplified and generalised; `None` if that is refuted or follows at once.
    pub fn generalisation(&mut self, text: &str) -> Result<Option<String>, String> {
        let ((_, claim), calculus) = (self.read(text)?, self.mover.calculus.clone());
        let (env, mut simplifier) = (&mut self.mover.env, Simplifier::new(&calculus, false));
        let claim = claim.without_definitions(env, calculus.equality());
        let simple = claim.map(|part| simplifier.simplify(env, part));
        if Simplifier::joins(&calculus, env, &simple) {
            return Ok(None);
        }
        let (testers, sorts) = (&self.engine.testers, self.engine.grammar.variable_sorts());
        let Some(general) = generalise(&calculus, testers, &sorts, env, simple) else {
            return Ok(None);
        };
        let statement = general.close(env);
        // Big steps leave many goals with the hypothesis of an induction, or with one that never holds.
        let is_debris = self.mover.takes_big_steps(&Context::default(), statement)
            && (self.mover.has_scaffolding(statement)
                || testers.test(&self.mover.env, &general, Effort::Quick) == TestResult::Vacuous
                    && calculus.is_program(&self.mover.env, statement));
        let env = &mut self.mover.env;
        let is_new = !is_debris
            && env.is_proposition(statement)
            && !Simplifier::joins(&calculus, env, &general)
            && !self.mover.is_immediate(statement);
        Ok(is_new.then(|| calculus.show(&self.mover.env, statement)))
    }

    /// The goals that `simplify` leaves of the statement; `None` if rewriting does not end.
    pub fn simplified(&mut self, text: &str) -> Result<Option<Vec<String>>, String> {
        let statement = self.read(text)?.0;
        let Mover { calculus, env, .. } = &mut self.mover;
        if calculus.equality().is_none() {
            return Ok(Some(vec![calculus.show(env, statement)]));
        }
        let goal = Subgoal::open(env, calculus.signature(), statement);
        let left = calculus.reasoner(env, &calculus.lemmas, false).take(&goal, &Tactic::Simplify);
        let show = |goal| canonical_text(calculus, env, goal);
        Ok(left.ok().map(|left| left.goals.into_iter().map(show).collect()))
    }

    /// Statements that relate subterms of `texts` on which all tests agree, smallest first.
    pub fn pairs(&mut self, texts: &[String]) -> Result<Vec<String>, String> {
        let claims = texts.iter().map(|text| Ok(self.read(text)?.1));
        let claims = claims.collect::<Result<Vec<_>, String>>()?;
        let Mover { calculus, env, .. } = &mut self.mover;
        let statements = pairs(calculus, &self.engine.testers, &self.engine.grammar, env, &claims);
        Ok(statements.into_iter().map(|statement| calculus.show(env, statement)).collect())
    }

    /// Those that `text` gives to the variables of its claim, where they mean nothing else.
    fn names(&mut self, mut statement: Term, text: &str) -> Vec<(Term, String)> {
        let (Mover { calculus, env, .. }, mut context) = (&mut self.mover, Context::default());
        let mut names: Vec<(Term, String)> = Vec::new();
        for name in input_names(env, calculus.signature(), text) {
            let Some((local, rest)) = context.introduce(env, statement) else { break };
            (context, statement) = (context.with(Entry::of(env, local)), rest);
            let name = name.map(|name| name.trim_start_matches('\'').to_owned()).filter(|name| {
                calculus.signature().find(name).is_none() && names.iter().all(|it| it.1 != *name)
            });
            names.extend(name.map(|name| (local, name)));
        }
        names
    }

    fn read(&mut self, text: &str) -> Result<(Term, Claim), String> {
        let Mover { calculus, env, .. } = &mut self.mover;
        let statement = calculus.statement(env, text).map_err(|error| error.to_string())?;
        let statement = env.normalise(statement).expect("parsing has normalised it once");
        Ok((statement, Claim::open(env, statement)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{ADD_COMM, NAT, ZERO_ADD, engine, settings, with_lemmas};

    #[test]
    fn triage_tells_the_false_and_the_trivial_from_the_rest() {
        let engine = engine(NAT);
        let mut analyser = Analyser::new(&engine, settings().moves);
        assert_eq!(analyser.triage("(= z (s z))"), Ok(Triage::Refuted));
        assert_eq!(analyser.triage("(= (+ z z) z)"), Ok(Triage::Trivial));
        assert_eq!(
            analyser.triage("[('a : nat) -> (= 'a z) -> (= (+ z 'a) 'a)]"),
            Ok(Triage::Trivial)
        );
        assert_eq!(analyser.triage(ZERO_ADD), Ok(Triage::Open));
        assert!(analyser.triage("z").is_err());
        let particular = "[('a : nat) -> (= (+ z (+ 'a 'a)) (+ (+ 'a z) 'a))]";
        assert_eq!(analyser.generalisation(particular), Ok(Some(ZERO_ADD.into())));
    }

    #[test]
    fn what_one_move_is_follows_the_settings() {
        let theory = "= : [('t : type) -> 't -> 't -> prop]. t : type. c : t. f : [t -> t].
            twice : (= (f (f 'x)) 'x).";
        let engine = engine(theory);
        let moves = |settings| {
            let mut analyser = Analyser::new(&engine, settings);
            let (_, claim) = analyser.read("(= (f c) c)").unwrap();
            analyser.mover.moves(&Default::default(), claim.goal).list.len()
        };
        let usual = settings().moves;
        assert_eq!(moves(usual), 3);
        assert_eq!(moves(MoveSettings { forward_equations: true, ..usual }), 5);
        assert_eq!(moves(MoveSettings { max_moves: 2, ..usual }), 2);
    }

    #[test]
    fn an_appraisal_depends_on_the_lemmas() {
        let appraise = |lemmas, statement| {
            let it = Analyser::new(&with_lemmas(NAT, lemmas), settings().moves)
                .appraise(statement)
                .unwrap();
            [it.is_equation, it.is_oriented, it.follows_at_once, it.is_reducible, it.is_prolific]
        };
        assert_eq!(appraise(&[], ZERO_ADD), [true, true, false, false, false]);
        assert_eq!(appraise(&[ZERO_ADD], ZERO_ADD), [true, true, true, true, false]);
        assert_eq!(appraise(&[], ADD_COMM), [true, false, false, false, false]);
        assert!(appraise(&[], "[('a : nat) -> ('b : nat) -> (= (s 'a) (s 'b)) -> (= 'a 'b)]")[4]);
    }
}
