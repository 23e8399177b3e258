//! Finding the instance of a rule that a step means. A script names only the rule and the result.

use peano_kernel::Term;
use rustc_hash::FxHashSet;

use super::elaborator::Elaborator;
use super::facts::Fact;
use crate::tactic::{Bindings, Pattern, Telescope, Terms, visit_arguments};

/// How many matches one step may try. Joining premises against facts is exponential at worst.
pub(super) const MAX_ATTEMPTS: u32 = 2_000_000;

struct Instantiation<'s, 'a> {
    elaborator: &'s mut Elaborator<'a>,
    rule: Term,
    goal: Term,
    /// How many of the rule's inputs are supplied.
    taken: usize,
    facts: Vec<Fact>,
    /// Some input was looked for among `facts`, so that a longer list might succeed.
    ran_through_facts: bool,
    attempts_left: &'s mut u32,
}

impl Elaborator<'_> {
    /// A proof of `goal` by `rule`, in which each of `blocks` is a premise and the others are known.
    pub(super) fn instance(
        &mut self,
        rule: Term,
        goal: Term,
        blocks: &[Fact],
        attempts_left: &mut u32,
    ) -> Option<Term> {
        let ty = self.env.infer(rule).ok()?;
        let telescope = Telescope::new(self.env, ty);
        // A long file has many facts of its own, so they are listed only when the locals fail.
        for with_theory in [false, true] {
            let mut needs_facts = false;
            for taken in (0..=telescope.inputs.len()).rev() {
                let mut bindings = Bindings::new(&telescope.inputs);
                if !bindings.matches(self.env, telescope.after(taken), goal) {
                    continue;
                }
                let facts = blocks.iter().copied().chain(self.facts(with_theory)).collect();
                let mut instantiation = Instantiation {
                    elaborator: self,
                    rule,
                    goal,
                    taken,
                    facts,
                    ran_through_facts: false,
                    attempts_left,
                };
                if let Some(proof) = instantiation.place_blocks(&bindings, blocks) {
                    return Some(proof);
                }
                needs_facts |= instantiation.ran_through_facts;
            }
            if !needs_facts {
                break;
            }
        }
        None
    }

    /// Why `instance` found nothing.
    pub(super) fn explain_no_instance(&mut self, name: &str, rule: Term, goal: Term) -> String {
        let ty = self.env.infer(rule).unwrap_or(rule);
        let telescope = Telescope::new(self.env, ty);
        let (goal_text, ty_text) = (self.quote(goal), self.quote(ty));
        for taken in (0..=telescope.inputs.len()).rev() {
            let mut bindings = Bindings::new(&telescope.inputs);
            if !bindings.matches(self.env, telescope.after(taken), goal) {
                continue;
            }
            let mut unknown = Vec::new();
            for input in telescope.inputs[..taken].iter().filter(|input| !input.is_dependent) {
                let premise = bindings.fill(self.env, input.ty);
                unknown.extend(premise.filter(|&p| self.known(p).is_none()).map(|p| self.quote(p)));
            }
            return match unknown.is_empty() {
                true => format!("nothing at hand fits the premises of `{name}` : {ty_text}"),
                false => format!("`{name}` needs {} to give {goal_text}", unknown.join(" and ")),
            };
        }
        format!("expected an instance of `{name}` : {ty_text}, found {goal_text}")
    }
}

impl Instantiation<'_, '_> {
    fn place_blocks(&mut self, bindings: &Bindings, blocks: &[Fact]) -> Option<Term> {
        let Some((&block, later)) = blocks.split_first() else {
            return self.supply_premises(bindings);
        };
        self.open_premises(bindings).into_iter().find_map(|premise| {
            let placed = self.with_fact(bindings, premise, block)?;
            self.place_blocks(&placed, later)
        })
    }

    fn supply_premises(&mut self, bindings: &Bindings) -> Option<Term> {
        let mut bindings = bindings.clone();
        let mut undetermined = Vec::new();
        for premise in self.open_premises(&bindings) {
            let input = bindings.inputs()[premise];
            if !input.is_premise {
                continue;
            }
            match bindings.fill(self.elaborator.env, input.ty).map(|needed| self.proof_of(needed)) {
                Some(Some(proof)) => bindings.set(premise, proof),
                Some(None) if !bindings.may_respell() => return None,
                _ => undetermined.push(premise),
            }
        }
        // The largest pattern fits the fewest facts.
        let size = |&premise: &usize| self.elaborator.env.size(bindings.inputs()[premise].ty.term);
        let Some(premise) = undetermined.into_iter().rev().max_by_key(size) else {
            return self.supply_parameters(&bindings);
        };
        self.ran_through_facts = true;
        let by_fact = (0..self.facts.len()).find_map(|index| {
            let matched = self.with_fact(&bindings, premise, self.facts[index])?;
            self.supply_premises(&matched)
        });
        by_fact.or_else(|| self.make_reflexive(&bindings, premise))
    }

    /// Looks for a witness with which an undetermined premise holds without being a listed fact.
    fn make_reflexive(&mut self, bindings: &Bindings, premise: usize) -> Option<Term> {
        let (env, equality) = (&*self.elaborator.env, self.elaborator.signature.equality()?);
        let Pattern { term, scope } = bindings.inputs()[premise].ty;
        let head = env.head(term);
        if head != equality.eq && env.loose(head) == 0 {
            return None;
        }
        let occurs = |input: usize| env.has_bound(term, (scope - 1 - input) as u32);
        let open = (0..scope).find(|&input| bindings.value(input).is_none() && occurs(input))?;
        self.try_terms_at_hand(bindings, open, Self::supply_premises)
    }

    /// Gives what is still open any value of the right type, and checks the result.
    fn supply_parameters(&mut self, bindings: &Bindings) -> Option<Term> {
        bindings.each_guess_first().find_map(|mut guessed| {
            guessed.settle(self.elaborator.env).then(|| self.complete(guessed))?
        })
    }

    fn complete(&mut self, settled: Bindings) -> Option<Term> {
        let Some(open) = (0..self.taken).find(|&input| settled.value(input).is_none()) else {
            let proof = self.elaborator.env.apps(self.rule, &settled.arguments(self.taken)?);
            return self.elaborator.env.check(proof, self.goal).is_ok().then_some(proof);
        };
        self.try_terms_at_hand(&settled, open, Self::supply_parameters)
    }

    fn try_terms_at_hand(
        &mut self,
        bindings: &Bindings,
        open: usize,
        go_on: fn(&mut Self, &Bindings) -> Option<Term>,
    ) -> Option<Term> {
        self.ran_through_facts = true;
        let env = &mut *self.elaborator.env;
        let (mut at_hand, mut seen) = (Vec::new(), FxHashSet::default());
        let mut wholes = vec![self.goal];
        for &(ty, value) in &self.facts {
            wholes.push(if env.is_proposition(ty) {
                ty
            } else {
                env.normalise(value).unwrap_or(ty)
            });
        }
        for whole in wholes {
            visit_arguments(env, whole, &mut |part, _| {
                at_hand.extend(seen.insert(part).then_some(part))
            });
        }
        at_hand.into_iter().find_map(|value| {
            self.spend()?;
            let mut chosen = bindings.clone();
            chosen.assign(self.elaborator.env, open, value).then(|| go_on(self, &chosen))?
        })
    }

    fn proof_of(&mut self, needed: Term) -> Option<Term> {
        let listed = self.facts.iter().find(|&&(fact, _)| fact == needed);
        listed.map(|&(_, proof)| proof).or_else(|| self.elaborator.known(needed))
    }

    fn open_premises(&self, bindings: &Bindings) -> Vec<usize> {
        let is_open =
            |&i: &usize| !bindings.inputs()[i].is_dependent && bindings.value(i).is_none();
        (0..self.taken).filter(is_open).collect()
    }

    fn with_fact<'r>(
        &mut self,
        bindings: &Bindings<'r>,
        premise: usize,
        (fact, proof): Fact,
    ) -> Option<Bindings<'r>> {
        self.spend()?;
        let mut matched = bindings.clone();
        matched.set(premise, proof);
        matched.matches(self.elaborator.env, bindings.inputs()[premise].ty, fact).then_some(matched)
    }

    fn spend(&mut self) -> Option<()> {
        *self.attempts_left = self.attempts_left.checked_sub(1)?;
        Some(())
    }
}
