//! Writing a plan as a Peano script.

use std::sync::Arc;

use peano_kernel::{Env, Term};
use peano_syntax::{Equation, Printer, Signature, Terms};
use rustc_hash::FxHashMap;

use super::chain::{Chain, Link};
use super::fact::{Fact, Origin};
use super::plan::Plan;
use super::read::is_hypothesis;
use super::symbols::Symbols;
use super::term::{Cell, Equation as Sides};
use crate::proof::Line;

/// What a pair of unfolded sides says.
pub fn proposition(
    env: &mut Env,
    (signature, symbols): (&Signature, &Symbols),
    left: &[Cell],
    right: &[Cell],
) -> Option<Term> {
    let left = symbols.term(env, left)?;
    if right == [Cell::TRUE] {
        return Some(left);
    }
    let right = symbols.term(env, right)?;
    Some(Equation::between(env, left, right).term(env, signature.equality()?))
}

pub struct Writer<'a> {
    pub env: &'a mut Env,
    pub signature: &'a Signature,
    pub symbols: &'a Symbols,
    /// The lemma that stands for each derived fact which the plan cites.
    pub lemmas: &'a FxHashMap<*const Fact, Term>,
    /// The locals in scope.
    pub names: Vec<(Term, String)>,
}

impl Writer<'_> {
    pub fn script(mut self, plan: &Plan) -> Option<Vec<Line>> {
        let mut lines = self.plan(plan)?;
        // An empty script is valid, but readers take an empty proof for none.
        if let ([], [chain]) = (&lines[..], &plan.chains[..]) {
            let goal = self.claim(&chain.start, chain.end())?;
            lines.push(Line::Text(format!("show {goal} by eq_refl.")));
        }
        Some(lines)
    }

    fn plan(&mut self, plan: &Plan) -> Option<Vec<Line>> {
        let (mut lines, outer) = (Vec::new(), self.names.len());
        for &input in &plan.inputs {
            let ty = self.show(self.env.type_of_local(input))?;
            let name = match is_hypothesis(self.env, input) {
                true => self.printer().name_numbered(input, "h"),
                false => self.printer().name_variable(input),
            };
            lines.push(Line::Text(format!("intro {name} : {ty}.")));
            self.names.push((input, name));
        }
        match plan.rule {
            Some(rule) => lines.extend(self.apply(rule, &plan.chains)?),
            None => lines.extend(self.block(plan.chains.first()?)?),
        }
        for (goal, branch) in &plan.branches {
            let proof = self.plan(branch)?;
            if !proof.is_empty() {
                lines.extend(subgoal(&self.show(*goal)?, proof));
            }
        }
        self.names.truncate(outer);
        Some(lines)
    }

    fn apply(&mut self, rule: Term, conditions: &[Chain]) -> Option<Vec<Line>> {
        let mut lines = vec![Line::Text(format!("apply {}.", self.printer().show(rule)))];
        for condition in conditions.iter().filter(|it| !it.is_known()) {
            let proof = self.block(condition)?;
            lines.extend(subgoal(&self.claim(&condition.start, condition.end())?, proof));
        }
        Some(lines)
    }

    /// Rewrites the left side up to the link that closes the goal, and the right side back to it.
    fn block(&mut self, chain: &Chain) -> Option<Vec<Line>> {
        let (links, mut lines) = (&chain.links, Vec::new());
        if chain.is_known() {
            return Some(lines);
        }
        let closes = |link: &Link| link.at == 0 && link.is_forwards;
        let last = links.iter().position(Link::has_subgoals).or(links.iter().rposition(closes));
        let mut goal = self.claim(&chain.start, chain.end())?;
        for link in &links[..last.unwrap_or(links.len())] {
            lines.extend(self.suffices(&mut goal, (&link.to, chain.end()), link)?);
        }
        let Some(last) = last else { return Some(lines) };
        let (link, left) = (&links[last], chain.term(last));
        for later in (last + 1..links.len()).rev() {
            lines.extend(self.suffices(&mut goal, (left, chain.term(later)), &links[later])?);
        }
        let rule = self.rule(link)?;
        if !link.has_subgoals() {
            lines.push(Line::Text(format!("show {goal} by {}.", self.printer().show(rule))));
        } else if link.is_forwards {
            lines.extend(self.apply(rule, &link.conditions)?);
        } else {
            lines.push(Line::Text("apply eq_symm.".to_owned()));
            lines
                .extend(subgoal(&self.claim(&link.to, left)?, self.apply(rule, &link.conditions)?));
        }
        Some(lines)
    }

    /// No line is needed for a rewrite that changes nothing once all variables have their values.
    fn suffices(
        &mut self,
        goal: &mut String,
        (left, right): Sides,
        link: &Link,
    ) -> Option<Option<Line>> {
        let old = std::mem::replace(goal, self.claim(left, right)?);
        let rule = self.printer().show(self.rule(link)?);
        Some((*goal != old).then(|| Line::Text(format!("suffices {goal} by {rule}."))))
    }

    fn rule(&self, link: &Link) -> Option<Term> {
        match link.by.origin {
            Origin::Rule(proof) | Origin::Known(proof) => Some(proof),
            _ => self.lemmas.get(&Arc::as_ptr(&link.by)).copied(),
        }
    }

    fn claim(&mut self, left: &[Cell], right: &[Cell]) -> Option<String> {
        let claim = proposition(self.env, (self.signature, self.symbols), left, right)?;
        self.show(claim)
    }

    /// A variable that is not in scope may be anything, and becomes some term of its type.
    fn show(&mut self, term: Term) -> Option<String> {
        let inputs: Vec<_> = self.names.iter().map(|it| it.0).collect();
        let (mut locals, mut values) = (Vec::new(), Vec::new());
        self.env.collect_locals(term, &mut locals);
        for stray in locals.into_iter().filter(|local| !inputs.contains(local)) {
            let ty = self.env.type_of_local(stray);
            values.push((stray, self.symbols.inhabitant(self.env, &inputs, ty)?));
        }
        let term = self.env.substitute(term, &values);
        Some(self.printer().show(term))
    }

    fn printer(&self) -> Printer<'_> {
        Printer::new(self.env, self.signature).with_locals(self.names.iter().cloned())
    }
}

fn subgoal(goal: &str, proof: Vec<Line>) -> [Line; 3] {
    [Line::Text(format!("goal {goal} {{")), Line::Block(proof), Line::Text("}".to_owned())]
}
