//! Looking for a case that fails: among all small ones, or among random ones.

use super::code::Choice;
use super::heap::Cell;
use super::machine::{Machine, Outcome};
use super::model::Model;
use super::narrowing::{Order, Plan, mix};
use super::query::{FAILS, PASSES, Query};
use super::value::Values;

/// What a case costs besides its steps.
const STEPS_TO_START: u64 = 8;
/// So many smaller values are tried in place of those of a failure, each for so many steps.
const SHRINKS: usize = 400;
const STEPS_TO_SHRINK: u64 = 20_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strategy {
    /// All cases of each total size in turn.
    BySize,
    /// The same, in [`Order::Abstract`].
    Abstractly,
    /// All cases of each length or depth in turn, with items up to this size.
    ByDepth(u16),
    /// Variables grow up to this size. When a hypothesis fails, the latest values are chosen again.
    Random(u16),
}

/// What the cases so far have shown, other than a failure.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub has_passed: bool,
    pub could_not_tell: bool,
    /// One failed, but with a choice that it was not free to make.
    pub has_doubt: bool,
    pub has_small_domains: bool,
    /// No case is left, of any size.
    pub is_exhausted: bool,
}

pub struct Explorer<'a> {
    pub machine: Machine<'a>,
    pub tally: Tally,
    model: &'a Model,
    query: &'a Query,
    /// What the variables are known to be. It is empty but in shrinking.
    given: Values,
    strategy: Strategy,
    /// Of one case.
    steps: u64,
    round: u32,
    /// The cases of this round in which a hypothesis failed.
    skipped: u32,
}

impl<'a> Explorer<'a> {
    pub fn new(model: &'a Model, query: &'a Query, strategy: Strategy, steps: u64) -> Self {
        let plan = strategy.plan(0, steps);
        let mut machine = Machine::new(model, plan);
        machine.start(&query.routine, &query.types, plan);
        let (tally, given) = (Tally::default(), Values::default());
        Explorer { machine, tally, model, query, given, strategy, steps, round: 0, skipped: 0 }
    }

    /// Goes on for about `allowance` steps. If a case fails with none but choices that `is_free`
    /// accepts, it says so and leaves that case in the machine.
    pub fn finds_failure(&mut self, mut allowance: u64, is_free: &dyn Fn(Choice) -> bool) -> bool {
        while !self.tally.is_exhausted {
            let verdict = match self.machine.run(&mut allowance) {
                Outcome::Paused => break,
                Outcome::CannotTell => None,
                Outcome::Value(value) => match self.machine.heap.get(value) {
                    Cell::Integer(verdict) => Some(verdict),
                    _ => None,
                },
            };
            let mut choices = self.machine.heap.choices.iter().map(|&(choice, _)| choice);
            self.tally.has_small_domains |= choices.clone().any(|it| it == Choice::SmallDomains);
            match verdict {
                Some(FAILS) if choices.all(is_free) => return true,
                Some(FAILS) => self.tally.has_doubt = true,
                Some(PASSES) => self.tally.has_passed = true,
                Some(_) => self.skipped += 1,
                None => self.tally.could_not_tell = true,
            }
            allowance = allowance.saturating_sub(STEPS_TO_START);
            let goes_on = match self.strategy {
                Strategy::Random(size) => {
                    verdict.is_some_and(|it| it < PASSES) && self.skipped <= 4 * u32::from(size)
                }
                _ => true,
            };
            if !(goes_on && self.machine.backtrack()) {
                self.start_round();
            }
        }
        false
    }

    /// An explorer that holds a failure as this one does, with values that are no larger.
    pub fn shrunk(mut self, is_free: &dyn Fn(Choice) -> bool) -> Self {
        let (sorts, count) = (&self.model.language.sorts, self.query.types.len());
        let mut values = Values::read(sorts, &self.machine.heap, count);
        let (mut place, mut tries) =
            (0, if self.strategy == Strategy::BySize { 0 } else { SHRINKS });
        while let Some(candidates) = values.smaller_at(sorts, place).filter(|_| tries > 0) {
            place += 1;
            for given in candidates {
                tries = tries.saturating_sub(1);
                let mut other = Explorer::new(self.model, self.query, Strategy::BySize, self.steps);
                other.given = given;
                other.write_given();
                if other.finds_failure(STEPS_TO_SHRINK, is_free) {
                    let found = Values::read(sorts, &other.machine.heap, count);
                    if found.size(sorts) < values.size(sorts) {
                        (self, values, place) = (other, found, place - 1);
                        break;
                    }
                }
            }
        }
        self
    }

    fn write_given(&mut self) {
        let Machine { heap, narrower, .. } = &mut self.machine;
        self.given.write(narrower.sorts, heap, &narrower.plan);
    }

    fn start_round(&mut self) {
        let is_systematic = !matches!(self.strategy, Strategy::Random(_));
        self.tally.is_exhausted = is_systematic && !self.machine.narrower.is_cut;
        (self.round, self.skipped) = (self.round.wrapping_add(1), 0);
        let plan = self.strategy.plan(self.round, self.steps);
        self.machine.start(&self.query.routine, &self.query.types, plan);
        self.write_given();
    }
}

impl Strategy {
    pub fn plan(self, round: u32, steps: u64) -> Plan {
        let (size, item_size, fuel) = (u16::MAX, u16::MAX, u32::MAX);
        let unbounded = Plan { order: Order::Smallest, fuel, size, item_size, seed: 0, steps };
        // Where cases are few, sizes must grow quickly to get anywhere.
        let bound = round.saturating_add(round.saturating_pow(2) / 32);
        match self {
            Strategy::BySize => Plan { fuel: bound, ..unbounded },
            Strategy::Abstractly => Plan { order: Order::Abstract, fuel: bound, ..unbounded },
            Strategy::ByDepth(item_size) => {
                Plan { size: bound.min(size.into()) as u16, item_size, ..unbounded }
            }
            Strategy::Random(largest) => {
                let seed = mix(round, largest.into());
                let size = largest / 2 + (seed % (u32::from(largest) / 2 + 1)) as u16;
                // Items that are few to choose from are often equal, as many faults need.
                let most = if round.is_multiple_of(2) { size } else { size.min(4) };
                let item_size = 1 + ((seed >> 16) % u32::from(most)) as u16;
                Plan { order: Order::Random, size, item_size, seed, ..unbounded }
            }
        }
    }
}
