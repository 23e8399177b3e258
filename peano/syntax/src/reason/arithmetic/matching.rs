//! Matching a rule that has a sum inside its left side, however the rule happens to write it.

use peano_kernel::{Node, Term};
use smallvec::SmallVec;

use super::notation::Shape;
use super::polynomial::Polynomial;
use crate::reason::reasoner::{Equal, Reasoner};
use crate::signature::Values;
use crate::tactic::{Pattern, Terms};

type Pairs = SmallVec<[(Term, Term); 2]>;

impl Reasoner<'_> {
    /// Replaces `values` by some under which `pattern` is `term` as polynomials go, and gives that
    /// instance.
    pub(in crate::reason) fn fitted_to_sums(
        &mut self,
        pattern: Pattern,
        term: Term,
        values: &mut Values,
    ) -> Option<Equal> {
        values.fill(None);
        let mut sums = Pairs::new();
        self.fits_around_sums(pattern, term, values, &mut sums).then_some(())?;
        for (sum, target) in sums {
            let target = self.notation().read(self.env, target)?;
            self.fit_sum(pattern.with(sum), &target, values)?;
            let sum = pattern.with(sum).filled(self.env, values)?;
            let difference = self.notation().read(self.env, sum)?.plus(-1, &target)?;
            (difference.as_constant() == Some(0)).then_some(())?;
        }
        let instance = pattern.filled(self.env, values)?;
        let proof = self.mode.proves.then(|| self.rearranged(term, instance).proof).flatten();
        Some(Equal { term: instance, proof })
    }

    fn fits_around_sums(
        &self,
        pattern: Pattern,
        term: Term,
        values: &mut Values,
        sums: &mut Pairs,
    ) -> bool {
        match (self.env.node(pattern.term), self.env.node(term)) {
            _ if self.notation().shape(self.env, pattern.term) != Shape::Atom => {
                sums.push((pattern.term, term));
                true
            }
            (Node::App(function, argument), Node::App(other, given)) => {
                self.fits_around_sums(pattern.with(function), other, values, sums)
                    && self.fits_around_sums(pattern.with(argument), given, values, sums)
            }
            _ => pattern.fits(self.env, term, values),
        }
    }

    /// Each open monomial takes the first of `target` that it fits, and one open variable takes what
    /// is left. The rest of the sum must be there to take away, or a rule for `n + 1` would never stop.
    fn fit_sum(&mut self, sum: Pattern, target: &Polynomial, values: &mut Values) -> Option<()> {
        let (notation, mut monomials) = (self.notation(), SmallVec::new());
        notation.collect_monomials(self.env, sum.term, &mut monomials);
        for monomial in monomials.iter().map(|&each| sum.with(each)) {
            if monomial.variable(self.env).is_none() && monomial.filled(self.env, values).is_none()
            {
                *values = target.monomials().find_map(|each| {
                    let mut extended = values.clone();
                    monomial.fits(self.env, each, &mut extended).then_some(extended)
                })?;
            }
        }
        let mut variables = monomials.iter().filter_map(|&each| sum.with(each).variable(self.env));
        let Some(variable) = variables.find(|&input| values[input].is_none()) else {
            return Some(());
        };
        let mut at = |value| {
            values[variable] = Some(value);
            let filled = sum.filled(self.env, values)?;
            notation.read(self.env, filled)
        };
        let rest = at(notation.0.zero)?;
        let slope = at(notation.0.one)?.plus(-1, &rest)?.as_constant().filter(|&it| it != 0)?;
        let is_within = |ours: i128, all: i128| (all.min(0)..=all.max(0)).contains(&ours);
        let mut parts = rest.parts.iter().map(|part| (part.1, target.coefficient(part.0)));
        (is_within(rest.constant, target.constant)
            && parts.all(|(ours, all)| is_within(ours, all)))
        .then_some(())?;
        // Nor would a rule for `2 * n` stop at 0.
        (target.as_constant() != Some(0)).then_some(())?;
        let value = target.clone().plus(-1, &rest)?.quotient(slope);
        values[variable] = Some(notation.write(self.env, &value));
        Some(())
    }

    /// `term` differs from `instance` only in how it writes polynomials. Proofs are wanted.
    fn rearranged(&mut self, term: Term, instance: Term) -> Equal {
        if term == instance {
            return Equal::same(term);
        }
        if self.notation().shape(self.env, instance) != Shape::Atom {
            return Equal {
                term: instance,
                proof: self.identity(term, instance).map(|it| it.proof),
            };
        }
        let ((head, old), (_, wanted)) = (self.env.spine(term), self.env.spine(instance));
        let new: Vec<Equal> =
            old.iter().zip(wanted).map(|(&old, wanted)| self.rearranged(old, wanted)).collect();
        self.congruence(term, (head, &old), &new)
    }
}
