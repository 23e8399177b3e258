//! Terms in order of size, each built from earlier ones that the tests tell apart.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use peano_kernel::{Env, Node, Term};
use peano_syntax::Terms;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::pruner::Pruner;
use super::symbols::Symbol;
use crate::oracle::CASES;

/// Most terms differ from all others on these small cases, and are never evaluated on more.
const FIRST_CASES: [u32; 8] = [0, 1, 4, 5, 9, 13, 17, 21];
/// No more terms of one size are built.
const MAX_OF_ONE_SIZE: usize = 150_000;

#[derive(Clone, Copy, Debug)]
pub struct Typed {
    pub term: Term,
    pub ty: Term,
}

pub enum Finding {
    /// The term is of no interest, or is the first with its values.
    Nothing,
    /// A term with the values of an earlier one.
    Equal(Typed, Term),
    /// All terms of this size have been looked at.
    Finished(usize),
}

pub struct Bank {
    pub variables: Vec<Term>,
    symbols: Vec<Symbol>,
    /// The terms that stand for their values, by size.
    pub distinct: Vec<Vec<Typed>>,
    /// Of the present size, the next last.
    waiting: Vec<Typed>,
    by_first_cases: FxHashMap<u64, Vec<Term>>,
    values: FxHashMap<Term, Vec<Option<u64>>>,
}

impl Bank {
    /// The variables and `atoms` count as having size 1.
    pub fn new(
        pruner: &mut Pruner,
        variables: Vec<Term>,
        symbols: &[Symbol],
        atoms: &[Typed],
    ) -> Self {
        let env = &pruner.env;
        let own = variables.iter().filter_map(|&local| {
            Symbol::of(&pruner.calculus, env, local, env.type_of_local(local))
        });
        let symbols: Vec<Symbol> = own.chain(symbols.iter().cloned()).collect();
        let constants = symbols
            .iter()
            .filter(|it| it.inputs.is_empty())
            .map(|it| Typed { term: it.head, ty: it.result });
        let waiting =
            constants.chain(atoms.iter().copied()).collect::<Vec<_>>().into_iter().rev().collect();
        let is_function =
            |local: &&Term| symbols.iter().any(|it| it.head == **local && !it.inputs.is_empty());
        let functions = variables
            .iter()
            .filter(is_function)
            .map(|&term| Typed { term, ty: env.type_of_local(term) });
        let distinct = vec![Vec::new(), functions.collect()];
        Bank {
            variables,
            symbols,
            distinct,
            waiting,
            by_first_cases: FxHashMap::default(),
            values: FxHashMap::default(),
        }
    }

    /// Of the terms that are being looked at.
    pub fn size(&self) -> usize {
        self.distinct.len() - 1
    }

    /// Looks at one more term.
    pub fn advance(&mut self, pruner: &mut Pruner) -> Finding {
        let Some(next) = self.waiting.pop() else {
            self.begin_size(pruner);
            return Finding::Finished(self.size() - 1);
        };
        // Functions are told apart only by the terms that they stand in.
        if let Node::Pi(..) = pruner.env.node(next.ty) {
            self.distinct.last_mut().expect("there is a present size").push(next);
            return Finding::Nothing;
        }
        // A normal form that is no larger has its own turn.
        let normal = pruner.normal_form(next.term);
        let is_reducible =
            |normal| normal != next.term && pruner.env.size(normal) <= pruner.env.size(next.term);
        if normal.is_none_or(is_reducible) {
            return Finding::Nothing;
        }
        let Some(print) = self.print(pruner, next) else { return Finding::Nothing };
        match self.equal_among(pruner, print, next).first() {
            Some(&earlier) => Finding::Equal(next, earlier),
            None => {
                self.keep(print, next);
                Finding::Nothing
            }
        }
    }

    /// For a term that further tests have told from the one that it seemed equal to.
    pub fn keep_apart(&mut self, pruner: &mut Pruner, typed: Typed) {
        self.print(pruner, typed).into_iter().for_each(|print| self.keep(print, typed));
    }

    /// The terms so far that have the values of `typed`.
    pub fn equal_to(&mut self, pruner: &mut Pruner, typed: Typed) -> Vec<Term> {
        self.print(pruner, typed)
            .map(|print| self.equal_among(pruner, print, typed))
            .unwrap_or_default()
    }

    /// For a term that is not to be kept.
    pub fn seem_equal(&mut self, pruner: &mut Pruner, known: Typed, other: Term) -> bool {
        let first = pruner.values(&self.variables, (other, known.ty), &FIRST_CASES);
        let ours = self.values(pruner, known);
        !first.is_empty()
            && FIRST_CASES
                .iter()
                .zip(&first)
                .all(|(&case, value)| ours.get(case as usize) == Some(value))
    }

    /// On all cases; none if the tester cannot evaluate it.
    pub fn values(&mut self, pruner: &mut Pruner, Typed { term, ty }: Typed) -> &[Option<u64>] {
        let evaluate = || pruner.values(&self.variables, (term, ty), &Vec::from_iter(0..CASES));
        self.values.entry(term).or_insert_with(evaluate)
    }

    fn print(&self, pruner: &mut Pruner, Typed { term, ty }: Typed) -> Option<u64> {
        let values = pruner.values(&self.variables, (term, ty), &FIRST_CASES);
        (!values.is_empty()).then(|| FxBuildHasher.hash_one((ty, values)))
    }

    fn keep(&mut self, print: u64, typed: Typed) {
        self.by_first_cases.entry(print).or_default().push(typed.term);
        self.distinct.last_mut().expect("there is a present size").push(typed);
    }

    fn equal_among(&mut self, pruner: &mut Pruner, print: u64, typed: Typed) -> Vec<Term> {
        let mut alike = self.by_first_cases.get(&print).cloned().unwrap_or_default();
        if !alike.is_empty() {
            let ours = self.values(pruner, typed).to_vec();
            pruner.work_left -= alike.len() as i64 / 16;
            alike.retain(|&term| {
                let theirs = self.values(pruner, Typed { term, ..typed });
                !ours.is_empty()
                    && ours.iter().zip(theirs).all(|(a, b)| a == b || a.is_none() || b.is_none())
            });
        }
        alike
    }

    fn begin_size(&mut self, pruner: &mut Pruner) {
        let mut terms = Vec::new();
        // Each symbol gets its share, so that the last declared are not the ones left out.
        let share =
            MAX_OF_ONE_SIZE / self.symbols.iter().filter(|it| !it.inputs.is_empty()).count().max(1);
        for symbol in self.symbols.iter().filter(|it| !it.inputs.is_empty()) {
            let mut own = Vec::new();
            self.applications(
                &mut pruner.env,
                (symbol.head, &symbol.inputs),
                self.size(),
                (&mut own, share),
            );
            terms.extend(own.into_iter().map(|term| Typed { term, ty: symbol.result }));
        }
        pruner.work_left -= terms.len() as i64 / 4;
        // The most general first, so that their laws prune their instances.
        terms.sort_by_cached_key(|typed| {
            let mut variables = Vec::new();
            pruner.env.collect_locals(typed.term, &mut variables);
            Reverse(variables.len())
        });
        self.waiting = terms.into_iter().rev().collect();
        self.distinct.push(Vec::new());
    }

    /// Applies `function` to arguments of these types whose sizes add up to `size`.
    fn applications(
        &self,
        env: &mut Env,
        (function, inputs): (Term, &[Term]),
        size: usize,
        (found, most): (&mut Vec<Term>, usize),
    ) {
        let Some((&input, later)) = inputs.split_first() else { return found.push(function) };
        let sizes =
            if later.is_empty() { size..=size } else { 1..=size.saturating_sub(later.len()) };
        for own in sizes.rev() {
            for argument in self.distinct[own].iter().filter(|it| it.ty == input) {
                if found.len() < most {
                    let applied = env.app(function, argument.term);
                    self.applications(env, (applied, later), size - own, (found, most));
                }
            }
        }
    }
}
