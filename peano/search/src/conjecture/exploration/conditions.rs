//! Laws that hold under a condition: a test of variables, or an equation between calls on them.

use std::hash::BuildHasher;

use peano_kernel::{Node, Term};
use peano_syntax::{Equation, Terms};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::bank::{Bank, Typed};
use super::pruner::Pruner;

/// A condition that holds in fewer cases would make any terms seem equal.
const MIN_CASES: u32 = 6;
const MAX_CONDITIONS: usize = 96;

#[derive(Clone)]
pub struct Condition {
    claims: Vec<Term>,
    variables: Vec<Term>,
    /// A bit for each case in which it holds.
    cases: u64,
    /// Of the terms that are compared under it.
    max_size: usize,
}

/// Each test of distinct variables with either answer, two such that share a variable, as in
/// transitivity, and the equations among `stated`, which are over the bank's variables.
pub fn conditions(
    pruner: &mut Pruner,
    bank: &mut Bank,
    stated: &[Term],
    max_size: usize,
) -> Vec<Condition> {
    let calculus = pruner.calculus.clone();
    let roles = calculus.signature().roles(&calculus.env);
    let mut claims = stated.to_vec();
    for Typed { term, ty } in bank.distinct.iter().flatten().copied() {
        let (arguments, mut variables) = (pruner.env.spine(term).1, Vec::new());
        arguments.iter().for_each(|&argument| pruner.env.collect_locals(argument, &mut variables));
        let answers = roles.sort(ty).into_iter().flat_map(|sort| &sort.constructors);
        if !arguments.is_empty() && variables[..] == arguments[..] {
            let answers = answers.rev().filter(|&&answer| roles.opposite(answer).is_some());
            claims.extend(answers.map(|&answer| pruner.claim(&[], term, answer).goal));
        }
    }
    let single: Vec<Condition> = claims
        .into_iter()
        .filter_map(|claim| Condition::of(pruner, bank, claim, max_size))
        .collect();
    let mut chains = Vec::new();
    for first in single.iter().filter(|it| it.variables.len() == 2 && it.is_canonical(pruner, bank))
    {
        let relation =
            |it: &Condition| sides(pruner, it.claims[0]).map(|sides| pruner.env.head(sides.left));
        let continues = |it: &&Condition| {
            relation(it) == relation(first)
                && it.variables.len() == 2
                && it.variables[0] == first.variables[1]
                && !first.variables.contains(&it.variables[1])
        };
        chains.extend(single.iter().filter(continues).map(|second| Condition {
            claims: [&first.claims[..], &second.claims].concat(),
            variables: [&first.variables[..], &second.variables[1..]].concat(),
            cases: first.cases & second.cases,
            max_size: 3,
        }));
    }
    let canonical = single.into_iter().filter(|it| it.is_canonical(pruner, bank));
    canonical
        .chain(chains)
        .filter(|it| it.cases.count_ones() >= MIN_CASES)
        .take(MAX_CONDITIONS)
        .collect()
}

fn sides(pruner: &Pruner, claim: Term) -> Option<Equation> {
    Equation::of(&pruner.env, pruner.calculus.equality()?, claim)
}

impl Condition {
    fn of(pruner: &mut Pruner, bank: &mut Bank, claim: Term, max_size: usize) -> Option<Self> {
        let (Equation { ty, left, right }, mut variables) = (sides(pruner, claim)?, Vec::new());
        pruner.env.collect_locals(claim, &mut variables);
        let ours = bank.values(pruner, Typed { term: left, ty }).to_vec();
        let pairs = ours.iter().zip(bank.values(pruner, Typed { term: right, ty }));
        let cases = pairs
            .enumerate()
            .fold(0, |cases, (case, (a, b))| cases | u64::from(a.is_some() && a == b) << case);
        Some(Condition { claims: vec![claim], variables, cases, max_size })
    }

    /// It takes the first variables of each sort, in order. The others are its renamings.
    fn is_canonical(&self, pruner: &Pruner, bank: &Bank) -> bool {
        self.variables.iter().enumerate().all(|(place, &variable)| {
            let is_alike = |other: &&Term| {
                pruner.env.type_of_local(**other) == pruner.env.type_of_local(variable)
            };
            bank.variables
                .iter()
                .filter(is_alike)
                .nth(self.variables[..place].iter().filter(is_alike).count())
                == Some(&variable)
        })
    }

    /// The statements that pass their tests under it, and do not follow from the laws so far.
    pub fn laws(&self, pruner: &mut Pruner, bank: &mut Bank) -> Vec<Term> {
        let (mut first_with, mut found) = (FxHashMap::<u64, Term>::default(), Vec::new());
        for typed in
            bank.distinct.iter().take(self.max_size + 1).flatten().copied().collect::<Vec<_>>()
        {
            let values = bank.values(pruner, typed).iter().enumerate();
            let met: Vec<_> = values
                .filter(|&(case, _)| self.cases >> case & 1 == 1)
                .map(|(_, value)| *value)
                .collect();
            let earlier =
                *first_with.entry(FxBuildHasher.hash_one((typed.ty, &met))).or_insert(typed.term);
            if earlier == typed.term
                || met.is_empty()
                || !self.bears_on(pruner, typed.term, earlier)
            {
                continue;
            }
            let claim = pruner.claim(&self.claims, typed.term, earlier);
            found.extend(pruner.consider(&claim).unwrap_or_default());
        }
        found
    }

    /// The law would be found by its left side, or says that the condition's variables are equal.
    fn bears_on(&self, pruner: &Pruner, left: Term, right: Term) -> bool {
        let (mut ours, is_variable) =
            (Vec::new(), |term| matches!(pruner.env.node(term), Node::Local(..)));
        pruner.env.collect_locals(left, &mut ours);
        let missing = self.variables.iter().filter(|variable| !ours.contains(variable)).count();
        missing < self.claims.len() || (is_variable(left) && is_variable(right))
    }
}
