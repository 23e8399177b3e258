//! Filling in a model's tables by backtracking, with propagation and the least-number heuristic
//! of SEM (Zhang and Zhang, "SEM: a system for enumerating models", 1995).

use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

use super::language::{Domain, DomainId, Expr, Language};
use super::model::{Blocked, FiniteModel, UNKNOWN, digits_of};

const MAX_INSTANCES: usize = 100_000;
const MAX_INSTANCE_COST: u64 = 100_000;
/// What listing an instance or a cell takes.
const INSTANCE_STEPS: u64 = 32;

/// A premise with values for its leading variables.
struct Instance<'a> {
    body: &'a Expr,
    slots: Vec<u32>,
    cost: u64,
}

struct Cell {
    index: usize,
    result: DomainId,
    /// Each with its domain.
    arguments: Vec<(DomainId, u32)>,
}

enum Change {
    Filled(usize),
    Watched(usize),
}

pub struct Backtracker<'a> {
    language: &'a Language,
    model: FiniteModel,
    instances: Vec<Instance<'a>>,
    /// In the order in which they are decided: those of the lowest elements first.
    order: Vec<Cell>,
    /// For each cell, the instances that wait for it.
    watchers: Vec<Vec<u32>>,
    trail: Vec<Change>,
    /// Cells that were filled, and whose watchers have not been looked at.
    news: Vec<usize>,
    steps_left: u64,
}

impl<'a> Backtracker<'a> {
    /// `None` if the premises have too many instances, or are seen to have no model of these sizes.
    /// Listing and enforcing the instances takes from `steps_left`.
    pub fn new(
        language: &'a Language,
        premises: &'a [Expr],
        model: FiniteModel,
        steps_left: &mut u64,
    ) -> Option<Self> {
        let mut instances = Vec::new();
        for mut body in premises {
            let mut sizes = Vec::new();
            while let Expr::Forall(domain, inner) = body {
                sizes.push(model.sizes[*domain]);
                body = inner;
            }
            let count = sizes.iter().fold(1usize, |all, &size| all.saturating_mul(size as usize));
            let cost = model.cost(body);
            *steps_left = steps_left.saturating_sub(cost.min(MAX_INSTANCE_COST));
            if count > MAX_INSTANCES - instances.len() || cost > MAX_INSTANCE_COST {
                return None;
            }
            *steps_left = steps_left.checked_sub(count as u64 * (cost + INSTANCE_STEPS))?;
            let instance = |number| Instance { body, slots: digits_of(number, &sizes), cost };
            instances.extend((0..count as u64).map(instance));
        }
        *steps_left = steps_left.checked_sub(model.cells.len() as u64 * INSTANCE_STEPS)?;
        let mut order = Vec::new();
        for (number, symbol) in language.symbols.iter().enumerate() {
            order.extend((model.tables[number].0..).zip(model.rows(number)).map(|(index, row)| {
                let arguments = symbol.inputs.iter().copied().zip(row).collect();
                Cell { index, result: symbol.result, arguments }
            }));
        }
        order.sort_by_key(|cell| cell.arguments.iter().map(|&(_, element)| element).max());
        let (watchers, trail, news) = (vec![Vec::new(); model.cells.len()], Vec::new(), Vec::new());
        let mut backtracker =
            Backtracker { language, model, instances, order, watchers, trail, news, steps_left: 0 };
        let is_possible =
            (0..backtracker.instances.len() as u32).all(|number| backtracker.enforce(number));
        (is_possible && backtracker.propagate()).then_some(backtracker)
    }

    /// Shows `meet` models until `steps` are spent or it has met them all, up to renaming. Both it
    /// and `meet` give the steps that they spent.
    pub fn search(
        &mut self,
        steps: u64,
        rng: &mut Pcg64Mcg,
        meet: &mut impl FnMut(&FiniteModel) -> u64,
    ) -> u64 {
        self.steps_left = steps;
        self.decide(0, vec![0; self.model.sizes.len()], rng, meet);
        steps - self.steps_left
    }

    /// `named` counts, for each domain, the elements that decisions have mentioned. The others are
    /// all alike, so only the first of them is tried.
    fn decide(
        &mut self,
        from: usize,
        mut named: Vec<u32>,
        rng: &mut Pcg64Mcg,
        meet: &mut impl FnMut(&FiniteModel) -> u64,
    ) {
        let is_open = |&place: &usize| self.model.cells[self.order[place].index] == UNKNOWN;
        let Some(place) = (from..self.order.len()).find(is_open) else {
            self.steps_left = self.steps_left.saturating_sub(1 + meet(&self.model));
            return;
        };
        let Cell { index, result, ref arguments } = self.order[place];
        for &(domain, element) in arguments {
            named[domain] = named[domain].max(element + 1);
            if matches!(self.language.domains[domain].0, Domain::Function(..)) {
                named.clone_from(&self.model.sizes);
            }
        }
        let is_sort = self.language.domains[result].0 == Domain::Sort;
        let choices = if is_sort { self.model.sizes[result].min(named[result] + 1) } else { 2 };
        let mut values: Vec<u32> = (0..choices).collect();
        values.shuffle(rng);
        for value in values {
            if self.steps_left == 0 {
                return;
            }
            self.steps_left -= 1;
            let mark = self.trail.len();
            self.fill(index, value);
            if self.propagate() {
                let mut named = named.clone();
                named[result] = named[result].max(value + 1);
                self.decide(place + 1, named, rng, meet);
            }
            self.undo(mark);
        }
    }

    fn propagate(&mut self) -> bool {
        while let Some(cell) = self.news.pop() {
            if !(0..self.watchers[cell].len()).all(|place| self.enforce(self.watchers[cell][place]))
            {
                self.news.clear();
                return false;
            }
        }
        true
    }

    /// Fills what an instance forces, or has it wait. False if it is violated.
    fn enforce(&mut self, number: u32) -> bool {
        let Instance { mut body, ref mut slots, cost } = self.instances[number as usize];
        self.steps_left = self.steps_left.saturating_sub(cost);
        // The first premise that is not known to hold.
        let mut doubt = None;
        while let Expr::Implies(parts) = body {
            match self.model.value(&parts[0], slots) {
                Ok(0) => return true,
                other => doubt = doubt.or(other.err()),
            }
            body = &parts[1];
        }
        let (left, right) = match body {
            Expr::Equal(sides) => {
                (self.model.value(&sides[0], slots), self.model.value(&sides[1], slots))
            }
            _ => (self.model.value(body, slots), Ok(1)),
        };
        match (left, right, doubt) {
            (Ok(left), Ok(right), _) if left == right => {}
            (Ok(_), Ok(_), None) => return false,
            (Ok(value), Err(Blocked { cell, is_result: true }), None)
            | (Err(Blocked { cell, is_result: true }), Ok(value), None) => self.fill(cell, value),
            (.., Some(premise)) => self.watch(premise.cell, number),
            (Err(left), Err(right), None) if left.is_result && right.is_result => {
                self.watch(left.cell, number);
                self.watch(right.cell, number);
            }
            (Err(blocked @ Blocked { is_result: false, .. }), ..) | (_, Err(blocked), _) => {
                self.watch(blocked.cell, number);
            }
        }
        true
    }

    fn fill(&mut self, cell: usize, value: u32) {
        self.model.cells[cell] = value as u8;
        self.trail.push(Change::Filled(cell));
        self.news.push(cell);
    }

    fn watch(&mut self, cell: usize, instance: u32) {
        self.watchers[cell].push(instance);
        self.trail.push(Change::Watched(cell));
    }

    fn undo(&mut self, mark: usize) {
        for change in self.trail.drain(mark..) {
            match change {
                Change::Filled(cell) => self.model.cells[cell] = UNKNOWN,
                Change::Watched(cell) => drop(self.watchers[cell].pop()),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::fixture::engine;

    #[test]
    fn it_meets_each_involution_on_three_elements_up_to_renaming() {
        let calculus = engine("t : type. f : [t -> t].").calculus;
        let language = Language::new(&calculus, &mut calculus.workspace());
        let twice = Expr::Table(0, vec![Expr::Table(0, vec![Expr::Slot(0)])]);
        let premises = [Expr::Forall(1, Box::new(Expr::Equal(Box::new([twice, Expr::Slot(0)]))))];
        let (model, mut met) = (FiniteModel::empty(&language, &[3]).unwrap(), Vec::new());
        let mut meet = |model: &FiniteModel| {
            met.push(model.cells.clone());
            0
        };
        let mut backtracker = Backtracker::new(&language, &premises, model, &mut 1000).unwrap();
        assert!(backtracker.search(1000, &mut Pcg64Mcg::seed_from_u64(0), &mut meet) < 1000);
        met.sort();
        assert_eq!(met, [[0, 1, 2], [0, 2, 1], [1, 0, 2]]);
    }
}
