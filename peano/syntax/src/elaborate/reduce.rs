//! The steps of a script that stand for many. What such a step leaves must follow from the goals
//! that the script states next.

use peano_kernel::Term;

use super::elaborator::{Elaborator, Entry};
use crate::ast::{Action, Expr, Method, Name, Step};
use crate::print::Printer;
use crate::reason::{
    Fact, Fertilisation, Lemmas, Mode, Reasoner, Reduction, Refusal, Subgoal, Tactic, assumption,
    subjects_of,
};
use crate::tactic::Terms;
use crate::text::Fault;

const MODE: Mode = Mode { proves: true, work: 1_000_000 };

/// A step as it is written, with the goals that follow it.
pub(super) struct Written<'s, 'a> {
    pub at: usize,
    pub method: &'s Method<'a>,
    pub rules: &'s [Name<'a>],
    /// None if the script goes on with whatever is left.
    pub stated: Option<&'s [Term]>,
}

impl<'a> Elaborator<'a> {
    /// Reduces `goal`, whose inputs were last written with `names`, to the stated goals.
    pub(super) fn reduction(
        &mut self,
        step: &Written<'_, 'a>,
        goal: Term,
        names: &[Option<&'a str>],
    ) -> Result<Reduction, Fault> {
        let is_fact = |entry: &Entry| {
            !self.signature.is_type_of_values(self.env, entry.ty) && entry.ty != goal
        };
        let known: Vec<Entry> = self.context.iter().copied().filter(is_fact).collect();
        let whole = self.env.arrows(&known.iter().map(|entry| entry.ty).collect::<Vec<_>>(), goal);
        // Numbers below that of the context's next entry would be confused with its variables.
        let opened = Subgoal::open_from(
            self.env,
            self.signature,
            whole,
            self.env.locals(whole).max(self.context.len() as u32 + 1),
        );
        let canonical = Printer::new(self.env, self.signature)
            .with_locals(self.named_locals())
            .input_names(goal);
        let written: Vec<Option<String>> =
            names.iter().map(|name| name.map(str::to_owned)).collect();
        // A script that search found names the variables as the printer does, whatever file it is put in.
        let mut reduction =
            self.under_names(step, &opened, &written, known.len()).or_else(|fault| {
                match written == canonical {
                    true => Err(fault),
                    false => self
                        .under_names(step, &opened, &canonical, known.len())
                        .map_err(|other| if names.is_empty() { other } else { fault }),
                }
            })?;
        reduction.proof = self
            .env
            .apps(reduction.proof, &known.iter().map(|entry| entry.value).collect::<Vec<_>>());
        Ok(reduction)
    }

    /// Whether `step` reduces `goal` to the `stated` ones, whose proofs are yet to come.
    pub(crate) fn check_reduction(
        &mut self,
        step: &Step<'a>,
        stated: &[Term],
        goal: Term,
    ) -> Result<(), Fault> {
        let Action::Reduce { method, rules, .. } = &step.action else { return Ok(()) };
        self.reduction(&Written { at: step.at, method, rules, stated: Some(stated) }, goal, &[])
            .map(drop)
    }

    fn under_names(
        &mut self,
        step: &Written<'_, 'a>,
        goal: &Subgoal,
        names: &[Option<String>],
        skipped: usize,
    ) -> Result<Reduction, Fault> {
        let mut rules =
            step.rules.iter().map(|&name| self.resolve(name)).collect::<Result<Vec<_>, _>>()?;
        let named = names
            .iter()
            .zip(&goal.inputs()[skipped..])
            .filter_map(|(name, &local)| Some((name.as_deref()?, local)));
        let named: Vec<(&str, Term)> = named.collect();
        let tactics = match step.method {
            Method::Simplify => vec![Tactic::Simplify],
            Method::Split(written) => vec![Tactic::Split(self.subject(written, &named, true)?)],
            Method::Induct(written) => {
                let rule = rules
                    .iter()
                    .position(|&rule| subjects_of(self.env, self.signature, rule).is_some());
                let terms = written.iter().map(|each| self.subject(each, &named, rule.is_none()));
                let terms = terms.collect::<Result<Vec<_>, _>>()?;
                let rule = rule
                    .map(|place| rules.remove(place))
                    .or_else(|| self.structural_induction(&terms));
                let rule = rule.ok_or_else(|| {
                    Fault::new(step.at, "induction on several terms needs its rule, after `by`")
                })?;
                vec![Tactic::Induct { rule, terms }]
            }
            &Method::Use(number) if (1..=goal.hypotheses.len()).contains(&number) => {
                Fertilisation::all_of(number - 1).map(Tactic::Use).to_vec()
            }
            Method::Use(_) => {
                return Err(Fault::new(
                    step.at,
                    format!("the goal has {} hypotheses", goal.hypotheses.len()),
                ));
            }
            Method::Generalise => match step.stated {
                Some(&[general]) => vec![Tactic::Generalise(general)],
                _ => return Err(Fault::new(step.at, "`generalise` needs one goal, after `to`")),
            },
        };
        let mut facts = Vec::new();
        for proof in rules {
            let claim = self.kernel(step.at, |env| env.infer(proof))?;
            if self.signature.is_type_of_values(self.env, claim) {
                let message = format!(
                    "{} is no rule; the equations of functions need no mention",
                    self.quote(proof)
                );
                return Err(Fault::new(step.at, message));
            }
            facts.push(Fact { claim, proof });
        }
        let (lemmas, mut reason) = (Lemmas::new(self.env, self.signature, facts), None);
        let mut best: Option<Reduction> = None;
        for tactic in &tactics {
            match self.attempt(goal, tactic, &lemmas, step.stated) {
                Ok(reduction) if step.stated.is_some() || reduction.goals.is_empty() => {
                    return Ok(reduction);
                }
                // A later way to use a hypothesis may yet close the goal.
                Ok(reduction) => best = best.or(Some(reduction)),
                Err(why) => reason = reason.or(why),
            }
        }
        let unfit = || format!("this step does not fit the goal {}", self.quote(goal.statement));
        best.ok_or_else(|| Fault::new(step.at, reason.unwrap_or_else(unfit)))
    }

    /// A term over the goal's variables. With `has_cases`, its sort must have constructors.
    fn subject(
        &mut self,
        written: &Expr,
        named: &[(&str, Term)],
        has_cases: bool,
    ) -> Result<Term, Fault> {
        let mut inner = Elaborator::new(self.env, self.signature);
        inner.context.clone_from(&self.context);
        named.iter().try_for_each(|&(name, local)| inner.record(Some(name), local, written.at))?;
        let term = inner.term(written)?;
        let ty = inner.kernel(written.at, |env| env.infer(term))?;
        if has_cases && inner.signature.roles(inner.env).sort(ty).is_none() {
            return Err(Fault::new(
                written.at,
                format!("the type {} has no constructors", inner.quote(ty)),
            ));
        }
        inner.normal(term, written.at)
    }

    fn structural_induction(&mut self, terms: &[Term]) -> Option<Term> {
        let &[term] = terms else { return None };
        let ty = self.env.infer(term).ok()?;
        Some(self.signature.roles(self.env).sort(ty)?.induction)
    }

    /// The error is a reason, unless the tactic does not fit at all.
    fn attempt(
        &mut self,
        goal: &Subgoal,
        tactic: &Tactic,
        lemmas: &Lemmas,
        stated: Option<&[Term]>,
    ) -> Result<Reduction, Option<String>> {
        let mut reasoner = Reasoner::new(self.env, self.signature, lemmas, MODE)
            .ok_or(Some("this step needs `=`".to_owned()))?;
        let mut reduction = reasoner.take(goal, tactic).map_err(|refusal| {
            (refusal == Refusal::Exhausted).then(|| {
                "simplifying does not end within its limits: a term grows too large, or rules undo each other"
                    .to_owned()
            })
        })?;
        let Some(stated) = stated.filter(|_| !matches!(tactic, Tactic::Generalise(_))) else {
            return Ok(reduction);
        };
        let mut unmatched = None;
        for left in std::mem::replace(&mut reduction.goals, stated.to_vec())
            .into_iter()
            .filter(|left| !stated.contains(left))
        {
            let first = reasoner.env.locals(left).max(goal.free);
            let special = Subgoal::open_from(reasoner.env, self.signature, left, first);
            let Some(found) = stated
                .iter()
                .find_map(|&general| reasoner.take(&special, &Tactic::Generalise(general)).ok())
            else {
                unmatched = Some(left);
                break;
            };
            let assumed = assumption(reasoner.env, left);
            reduction.proof = reasoner.env.substitute(reduction.proof, &[(assumed, found.proof)]);
        }
        match unmatched {
            Some(left) => {
                Err(Some(format!("this leaves the goal {}, which is not stated", self.quote(left))))
            }
            None => Ok(reduction),
        }
    }

    /// A function from proofs of the reduction's goals, in order, to a proof of its own.
    pub(super) fn as_function(&mut self, Reduction { goals, proof, .. }: &Reduction) -> Term {
        let assumed: Vec<Term> = goals.iter().map(|&goal| assumption(self.env, goal)).collect();
        self.env.lambdas(&assumed, *proof)
    }
}
