//! Rewriting the goal at one position with an equation, in either direction.

use peano_kernel::{Env, Equality, Term};
use peano_syntax::{Bindings, Equation, Path, Pattern, Rewrite, replace_at, visit_arguments};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::{Finder, Kind, Move};
use crate::calculus::Rule;

/// A subterm of the goal, with all its positions.
struct Site {
    subterm: Term,
    ty: Term,
    paths: Vec<Path>,
}

impl Finder<'_> {
    pub(super) fn rewrite_goal(&mut self, rules: &[&Rule]) {
        if !self.calculus.rewrites {
            return;
        }
        let sites = self.sites();
        for rule in rules {
            let Some(equation) = rule.equation else { continue };
            for (reversed, sides) in [(false, equation), (true, equation.flipped())] {
                sites.iter().for_each(|site| self.rewrite_site(rule, sides, reversed, site));
            }
        }
    }

    fn sites(&mut self) -> Vec<Site> {
        let (mut found, mut places) = (Vec::<(Term, Vec<Path>)>::new(), FxHashMap::default());
        visit_arguments(self.env, self.goal, &mut |subterm, path| {
            let place = *places.entry(subterm).or_insert_with(|| {
                found.push((subterm, Vec::new()));
                found.len() - 1
            });
            found[place].1.push(path.into());
        });
        let typed =
            |(subterm, paths)| Some(Site { subterm, ty: self.env.infer(subterm).ok()?, paths });
        found.into_iter().filter_map(typed).collect()
    }

    fn rewrite_site(&mut self, rule: &Rule, sides: Equation, reversed: bool, site: &Site) {
        let inputs = &rule.telescope.inputs;
        let pattern = |term| Pattern { term, scope: inputs.len() };
        let mut bindings = Bindings::new(inputs);
        if !bindings.matches(self.env, pattern(sides.ty), site.ty)
            || !bindings.matches(self.env, pattern(sides.left), site.subterm)
        {
            return;
        }
        let conditions = (0..inputs.len()).filter(|&input| inputs[input].is_premise);
        let partial = self.satisfy_all(bindings, conditions);
        for instance in self.range(partial, inputs.len()) {
            let new =
                instance.fill(self.env, pattern(sides.right)).filter(|&new| new != site.subterm);
            let (Some(new), Some(arguments)) = (new, instance.arguments(inputs.len())) else {
                continue;
            };
            for (occurrence, path) in (0..).zip(&site.paths) {
                let Some(goal) = self.rewritten(site.ty, path, new) else { continue };
                let closes = self.known(goal).is_some();
                self.offer(Move {
                    kind: Kind::Rewrite { subterm: site.subterm, occurrence, reversed },
                    rule: rule.term,
                    arguments: arguments.clone(),
                    results: smallvec![goal],
                    closes,
                });
            }
        }
    }

    fn rewritten(&mut self, ty: Term, path: &[bool], new: Term) -> Option<Term> {
        if self.calculus.has_families {
            let body = replace_at(self.env, self.goal, path, |env, binders| env.bound(binders));
            let motive = self.env.lam(ty, body);
            self.env.infer(motive).ok()?;
        }
        Some(replace_at(self.env, self.goal, path, |_, _| new))
    }
}

/// The equation, its proof and the position that a rewriting move of `goal` stands for.
pub fn rewrite_of(env: &mut Env, equality: &Equality, goal: Term, step: &Move) -> Option<Rewrite> {
    let Kind::Rewrite { subterm, occurrence, .. } = step.kind else { return None };
    let proof = env.apps(step.rule, &step.arguments);
    let proved = env.infer(proof).ok()?;
    let equation = Equation::of(env, equality, proved)?;
    let (mut seen, mut found) = (0, None);
    visit_arguments(env, goal, &mut |term, path| {
        if term == subterm {
            found = found.take().or((seen == occurrence).then(|| Path::from(path)));
            seen += 1;
        }
    });
    Some(Rewrite { equation, proof, path: found? })
}
