//! Telling whether a model refutes anything that the models kept so far do not.

use std::hash::BuildHasher;

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::language::{DomainId, Language};
use super::model::FiniteModel;

const VARIABLES: usize = 3;
const TERMS_PER_SIZE: usize = 150;
const MAX_TERM_SIZE: usize = 7;
const ASSIGNMENTS: usize = 24;

/// A variable with a random number for each assignment, or a symbol applied to earlier probes.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Probe {
    Variable([u32; ASSIGNMENTS]),
    Applied(usize, Vec<usize>),
}

/// Small random terms, in classes that no kept model tells apart.
pub struct Probes {
    terms: Vec<(Probe, DomainId)>,
    classes: Vec<u64>,
    /// For each model met: how many values each symbol takes.
    ranges: FxHashSet<Vec<u32>>,
}

impl Probes {
    pub fn new(language: &Language, rng: &mut Pcg64Mcg) -> Self {
        let (mut terms, mut seen) = (Vec::new(), FxHashSet::default());
        let mut by_size: FxHashMap<(usize, DomainId), Vec<usize>> = FxHashMap::default();
        for domain in (0..language.domains.len()).flat_map(|domain| [domain; VARIABLES]) {
            by_size.entry((1, domain)).or_default().push(terms.len());
            terms.push((Probe::Variable(std::array::from_fn(|_| rng.random())), domain));
        }
        for size in (1..=MAX_TERM_SIZE).filter(|_| !language.symbols.is_empty()) {
            let enough = terms.len() + TERMS_PER_SIZE;
            for _ in 0..20 * TERMS_PER_SIZE {
                let number = rng.random_range(0..language.symbols.len());
                let (symbol, mut left) = (&language.symbols[number], size - 1);
                let parts = symbol.inputs.iter().enumerate().map(|(place, &domain)| {
                    let is_last = place + 1 == symbol.inputs.len();
                    let own = if is_last { left } else { rng.random_range(0..=left) };
                    left -= own;
                    by_size.get(&(own, domain))?.choose(rng).copied()
                });
                let Some(parts) = parts.collect() else { continue };
                let probe = Probe::Applied(number, parts);
                if terms.len() < enough && seen.insert(probe.clone()) {
                    by_size.entry((size - left, symbol.result)).or_default().push(terms.len());
                    terms.push((probe, symbol.result));
                }
            }
        }
        Probes {
            classes: terms.iter().map(|&(_, domain)| domain as u64).collect(),
            terms,
            ranges: FxHashSet::default(),
        }
    }

    /// In a backtracker's steps.
    pub fn cost(&self) -> u64 {
        (self.terms.len() * ASSIGNMENTS / 2) as u64
    }

    /// Whether the model is coarsely unlike all before it. Such a one may refute no new equation,
    /// and still be the first in which some hypothesis holds.
    pub fn is_unlike(&mut self, model: &FiniteModel) -> bool {
        let table =
            |symbol: usize| model.cells[model.tables[symbol].0..].iter().zip(model.rows(symbol));
        let range =
            |symbol| table(symbol).fold(0u32, |all, (value, _)| all | 1 << value).count_ones();
        self.ranges.insert((0..model.tables.len()).map(range).chain(model.sizes.clone()).collect())
    }

    /// Whether the model splits a class. If so the classes are refined by it.
    pub fn refine(&mut self, model: &FiniteModel) -> bool {
        let mut values: Vec<[u32; ASSIGNMENTS]> = Vec::with_capacity(self.terms.len());
        for (probe, domain) in &self.terms {
            values.push(match probe {
                Probe::Variable(numbers) => numbers.map(|number| number % model.sizes[*domain]),
                Probe::Applied(symbol, parts) => {
                    let ((first, sizes), mut rows) = (&model.tables[*symbol], [0; ASSIGNMENTS]);
                    for (&part, size) in parts.iter().zip(sizes) {
                        rows.iter_mut()
                            .zip(values[part])
                            .for_each(|(row, value)| *row = *row * size + value);
                    }
                    rows.map(|row| model.cells[first + row as usize] as u32)
                }
            });
        }
        let mut first_of_class = FxHashMap::default();
        let mut members = self.classes.iter().zip(&values);
        let splits = members.any(|(class, own)| *first_of_class.entry(class).or_insert(own) != own);
        if splits {
            let refined = self.classes.iter().zip(&values).map(|pair| FxBuildHasher.hash_one(pair));
            self.classes = refined.collect();
        }
        splits
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::fixture::engine;

    #[test]
    fn a_model_is_news_only_if_it_tells_further_terms_apart() {
        let calculus = engine("t : type. f : [t -> t].").calculus;
        let language = Language::new(&calculus, &mut calculus.workspace());
        let mut probes = Probes::new(&language, &mut Pcg64Mcg::seed_from_u64(0));
        let model = |cells: [u8; 2]| {
            let mut model = FiniteModel::empty(&language, &[2]).unwrap();
            model.cells = cells.into();
            model
        };
        let tables = [[0, 1], [0, 1], [1, 0], [0, 1], [0, 0]];
        assert_eq!(
            tables.map(|cells| probes.refine(&model(cells))),
            [true, false, true, false, true]
        );
        assert_eq!(
            tables.map(|cells| probes.is_unlike(&model(cells))),
            [true, false, false, false, true]
        );
    }
}
