//! What can be said of a statement without a search: whether it is false, trivial, or news.

use std::sync::Arc;

use peano_kernel::{Node, Term};
use peano_syntax::{Equation, Terms, Usage};
use serde::Serialize;

use super::generalise::generalise;
use super::pairs::pairs;
use crate::calculus::Calculus;
use crate::claim::Claim;
use crate::models::{QUICK, THOROUGH, Verdict};
use crate::moves::Mover;
use crate::rule::{Rule, Source};
use crate::settings::Settings;
use crate::simplify::Simplifier;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Worth {
    Refuted,
    /// One move proves it, its hypotheses never hold together, or it does not need them all.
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
    /// One move proves it, or its sides meet under ordered rewriting.
    pub follows_at_once: bool,
    /// The rules simplify a part of it, in a way that they always do.
    pub is_reducible: bool,
    /// Applied backwards it would fit any goal, or leave parameters open.
    pub is_sweeping: bool,
}

pub struct Critic(Mover);

impl Critic {
    pub fn new(calculus: Arc<Calculus>) -> Self {
        Critic(Mover::new(calculus, Settings::default().moves))
    }

    pub fn worth(&mut self, text: &str) -> Result<Worth, String> {
        let (statement, claim) = self.read(text)?;
        let (models, env) = (self.0.calculus.models(), &self.0.env);
        let holds_without = |place| {
            matches!(
                models.judge(env, &claim.without(place), QUICK),
                Verdict::Survives | Verdict::Vacuous
            )
        };
        let is_padded = match models.judge(env, &claim, THOROUGH) {
            Verdict::Refuted(..) => return Ok(Worth::Refuted),
            // With an atom as its goal, it says that the hypotheses contradict each other.
            Verdict::Vacuous if env.size(claim.goal) > 1 => true,
            _ => (0..claim.hypotheses.len()).any(holds_without),
        };
        Ok(if is_padded || self.0.is_immediate(statement) { Worth::Trivial } else { Worth::Open })
    }

    pub fn counterexample(&mut self, text: &str) -> Result<Option<String>, String> {
        let (_, claim) = self.read(text)?;
        let (calculus, env) = (&self.0.calculus, &self.0.env);
        let Verdict::Refuted(model, values) = calculus.models().judge(env, &claim, THOROUGH) else {
            return Ok(None);
        };
        Ok(Some(calculus.models().describe(calculus, env, &claim, model, &values)))
    }

    pub fn appraise(&mut self, text: &str) -> Result<Appraisal, String> {
        let ((statement, claim), calculus) = (self.read(text)?, self.0.calculus.clone());
        let follows_at_once =
            Simplifier::joins(&calculus, &mut self.0.env, &claim) || self.0.is_immediate(statement);
        let (env, mut simplifier) = (&mut self.0.env, Simplifier::new(&calculus, false));
        let rule = Rule::new(
            env,
            calculus.equality(),
            (statement, statement),
            Source::Hypothesis,
            &Usage::default(),
        );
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
            is_sweeping: fits_anything || in_goal.len() < variables,
            is_reducible: claim.parts().any(|part| simplifier.simplify(env, part) != part),
        })
    }

    /// The statement simplified and generalised; `None` if that is refuted or follows at once.
    pub fn essence(&mut self, text: &str) -> Result<Option<String>, String> {
        let ((_, claim), calculus) = (self.read(text)?, self.0.calculus.clone());
        let (env, mut simplifier) = (&mut self.0.env, Simplifier::new(&calculus, false));
        let claim = claim.without_definitions(env, calculus.equality());
        let simple = claim.map(|part| simplifier.simplify(env, part));
        if Simplifier::joins(&calculus, env, &simple) {
            return Ok(None);
        }
        let Some(general) = generalise(&calculus, env, simple) else { return Ok(None) };
        let statement = general.close(env);
        let is_news = env.is_proposition(statement)
            && !Simplifier::joins(&calculus, env, &general)
            && !self.0.is_immediate(statement);
        Ok(is_news.then(|| calculus.show(&self.0.env, statement)))
    }

    /// Statements that relate subterms of `texts` on which all models agree, smallest first.
    pub fn pairs(&mut self, texts: &[String]) -> Result<Vec<String>, String> {
        let claims = texts.iter().map(|text| Ok(self.read(text)?.1));
        let claims = claims.collect::<Result<Vec<_>, String>>()?;
        let Mover { calculus, env, .. } = &mut self.0;
        let statements = pairs(calculus, env, &claims);
        Ok(statements.into_iter().map(|statement| calculus.show(env, statement)).collect())
    }

    fn read(&mut self, text: &str) -> Result<(Term, Claim), String> {
        let Mover { calculus, env, .. } = &mut self.0;
        let statement = calculus.statement(env, text).map_err(|error| error.to_string())?;
        let statement = env.normalise(statement).expect("parsing has normalised it once");
        Ok((statement, Claim::open(env, statement)))
    }
}
