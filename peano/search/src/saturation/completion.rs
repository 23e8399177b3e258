//! The given-clause loop: the lightest pending inference is made, simplified and activated.

use std::ops::Range;
use std::sync::Arc;

use rand::SeedableRng;
use rand_pcg::Pcg32;

use super::fact::{Fact, Origin, Step};
use super::gathering::Gatherer;
use super::index::Index;
use super::order::Order;
use super::passive::{Inference, Passive, Pending, Weights};
use super::redundancy::{Literals, Subsumers, is_ground_joinable, literals};
use super::rewriter::{Normaliser, Rewriter};
use super::term::{
    Cell, Equation, MAX_VARIABLES, Renaming, canonical, equations, replace, sides, subterm, terms,
    variables,
};
use super::unify::{Matching, Unifier};

/// A completion stops when its indexes have so many nodes, or its derivations so many cells.
const MAX_NODES: usize = 1 << 19;
const MAX_CELLS: usize = 1 << 23;
/// A larger clause is kept only if it was given.
const MAX_CLAUSE_SIZE: usize = 200;
/// So many visits to a node of an index, or the like, take about a microsecond.
const TICKS_PER_UNIT: u64 = 40;
/// Marks the subsumers that are never taken back.
const JOINABLE: u32 = u32::MAX;

struct Clause {
    fact: Arc<Fact>,
    is_active: bool,
    rules: Range<u32>,
}

/// A subterm of an active clause.
#[derive(Clone, Copy)]
struct Position {
    clause: u32,
    at: u16,
    /// It lies in a side that inferences may rewrite.
    is_eligible: bool,
}

pub struct Completion {
    clauses: Vec<Clause>,
    passive: Passive,
    weights: Weights,
    rewriter: Rewriter,
    normaliser: Normaliser,
    gatherer: Gatherer,
    positions: Index<Position>,
    subsumers: Subsumers,
    rng: Pcg32,
    /// With so many clauses, the active ones are next tested for being redundant.
    next_review: usize,
    stored_cells: usize,
    ticks: u64,
}

impl Completion {
    pub fn new(order: Order, weights: Weights, seed: u64) -> Self {
        Completion {
            clauses: Vec::new(),
            passive: Passive::default(),
            weights,
            rewriter: Rewriter::new(order),
            normaliser: Normaliser::default(),
            gatherer: Gatherer::default(),
            positions: Index::new(),
            subsumers: Subsumers::new(),
            rng: Pcg32::seed_from_u64(seed),
            next_review: 32,
            stored_cells: 0,
            ticks: 0,
        }
    }

    /// Adds a fact that is activated before any inference is made.
    pub fn assume(&mut self, fact: &Arc<Fact>) {
        self.enqueue(fact, 0);
    }

    /// Adds a fact that waits for its turn like an inference.
    pub fn offer(&mut self, fact: &Arc<Fact>) {
        self.enqueue(fact, self.weights.weigh(&equations(&fact.cells).collect::<Literals>(), 0));
    }

    fn enqueue(&mut self, fact: &Arc<Fact>, weight: u32) {
        let clause = self.clauses.len() as u32;
        self.ticks += 10;
        self.clauses.push(Clause { fact: fact.clone(), is_active: false, rules: 0..0 });
        self.passive.push(Pending { weight, clause, inference: Inference::Copy });
    }

    /// All that it has done, in units of about a microsecond.
    pub fn work(&self) -> u64 {
        let Completion { rewriter, positions, subsumers, .. } = self;
        let visits = rewriter.index.visits() + positions.visits() + subsumers.index.visits();
        (self.ticks + visits + rewriter.order.compared()) / TICKS_PER_UNIT
    }

    pub fn is_saturated(&self) -> bool {
        self.passive.is_empty() && !self.passive.has_forgotten
    }

    pub fn is_over(&self) -> bool {
        let Completion { rewriter, positions, subsumers, .. } = self;
        let nodes =
            rewriter.index.count_nodes() + positions.count_nodes() + subsumers.index.count_nodes();
        self.passive.is_empty() || nodes > MAX_NODES || self.stored_cells > MAX_CELLS
    }

    /// The active facts that have no conditions, oldest first.
    pub fn units(&self) -> impl Iterator<Item = &Arc<Fact>> {
        self.clauses.iter().filter(|it| it.is_active && it.fact.is_unit()).map(|it| &it.fact)
    }

    /// The selected conditions of the active clauses that have no variables.
    pub fn wanted(&self) -> impl Iterator<Item = Equation<'_>> {
        let ground =
            self.clauses.iter().filter(|it| it.is_active && variables(&it.fact.cells) == 0);
        ground.filter_map(|clause| equations(&clause.fact.cells).nth(1))
    }

    /// Whether the active facts show at once that some instance of all these literals holds.
    pub fn shows(&mut self, literals: &[Cell]) -> bool {
        self.shows_within(literals, &mut 64)
    }

    fn shows_within(&mut self, literals: &[Cell], tries: &mut usize) -> bool {
        let Some(normal) = self.normaliser.normalise((&self.rewriter, None), literals) else {
            return false;
        };
        let mut open: Vec<_> = equations(normal).filter(|(left, right)| left != right).collect();
        open.sort_by_key(|&(left, right)| (variables(left) | variables(right)).count_ones());
        let Some(&(left, right)) = open.first() else { return true };
        let cells: Vec<_> = open.iter().flat_map(|it| it.0.iter().chain(it.1)).copied().collect();
        let instance = |one, other| {
            let (mut unifier, mut instance) = (Unifier::new(), Vec::new());
            unifier.unify(one, other).then(|| unifier.apply((&cells, 0), &mut instance))??;
            let count = |cells: &[Cell]| variables(cells).count_ones();
            (count(&instance) < count(&cells)).then(|| canonical(&[&instance]))
        };
        let mut instances: Vec<_> = instance((left, 0), (right, 0)).into_iter().collect();
        for side in [left, right].into_iter().filter(|side| variables(side) != 0) {
            let rules = self.rewriter.index.unifiable(side).into_iter();
            let lefts = rules.map(|rule| self.rewriter.rules[rule as usize].sides().0);
            instances.extend(lefts.filter_map(|it| instance((side, 0), (it, MAX_VARIABLES))));
        }
        instances.iter().any(|instance| {
            *tries = tries.saturating_sub(1);
            *tries > 0 && self.shows_within(instance, tries)
        })
    }

    /// Takes one pending inference. Gives the fact that comes of it, if that is new.
    pub fn step(&mut self) -> Option<Arc<Fact>> {
        self.ticks += TICKS_PER_UNIT;
        let Pending { weight, clause, inference } = self.passive.pop()?;
        let parent = &self.clauses[clause as usize];
        // What a retired parent was simplified to makes inferences of its own.
        let has_parents = match inference {
            Inference::Copy => true,
            Inference::Resolve => parent.is_active,
            Inference::Overlap { rule, .. } => {
                parent.is_active && self.rewriter.rules[rule as usize].is_active
            }
        };
        let fact = has_parents.then(|| self.derive(clause, inference))??;
        if weight > 0 && (fact.cells.len() > MAX_CLAUSE_SIZE || self.dismiss(&fact)) {
            return None;
        }
        let fact = Arc::new(fact);
        self.activate(&fact);
        if self.clauses.len() >= self.next_review {
            self.next_review = self.clauses.len() * 3 / 2;
            self.review();
        }
        Some(fact)
    }

    /// The instance of the clause that an inference starts from, and what it puts where.
    fn start(&self, clause: u32, inference: Inference) -> Option<(Vec<Cell>, Option<Rewritten>)> {
        let (cells, mut unifier) = (&self.clauses[clause as usize].fact.cells, Unifier::new());
        let (mut start, order) = (Vec::with_capacity(2 * cells.len()), &self.rewriter.order);
        let Inference::Overlap { rule, at } = inference else {
            if inference == Inference::Resolve {
                let (left, right) = equations(cells).nth(1)?;
                unifier.unify((left, 0), (right, 0)).then_some(())?;
            }
            unifier.apply((cells, 0), &mut start)?;
            return Some((start, None));
        };
        let (rule, at) = (&self.rewriter.rules[rule as usize], at as usize);
        let (left, right) = rule.sides();
        unifier.unify((left, MAX_VARIABLES), (subterm(cells, at), 0)).then_some(())?;
        unifier.apply((cells, 0), &mut start)?;
        let mut result = Vec::with_capacity(2 * right.len());
        unifier.apply((right, MAX_VARIABLES), &mut result)?;
        let moved = |place: usize, cell: &Cell| {
            place + if cell.is_variable() { start[place].size() } else { 1 }
        };
        let at = cells[..at].iter().fold(0, moved);
        let (redex, (side, other)) = (subterm(&start, at), side_at(&start, at));
        // Where a part of the redex can be rewritten, smaller overlaps do the same.
        let is_needed = (rule.is_oriented || order.may_exceed(redex, &result))
            && order.may_exceed(side, other)
            && !self.rewriter.is_reducible(&redex[1..]);
        is_needed.then_some((start, Some((at, result))))
    }

    /// The simplified conclusion of an inference with its derivation, unless it is redundant.
    fn derive(&mut self, clause: u32, inference: Inference) -> Option<Fact> {
        let (mut start, rewritten) = self.start(clause, inference)?;
        let (parent, mut first) = (self.clauses[clause as usize].fact.clone(), Vec::new());
        let mut cells = start.clone();
        if let (Some((at, result)), Inference::Overlap { rule, .. }) = (rewritten, inference) {
            cells = replace(&start, at, &result)?;
            first.push(self.rewriter.rules[rule as usize].step(at, result));
        }
        let depth = self.depth(clause, inference);
        let (normal, mut steps) = self.simplify(&cells, first)?;
        let arranged = self.arrange(literals(&normal)?);
        if self.subsumers.cover(&arranged) {
            return None;
        }
        let mut cells: Vec<_> =
            arranged.iter().flat_map(|it| it.0.iter().chain(it.1)).copied().collect();
        let mut renaming = Renaming::new();
        renaming.apply(&mut cells);
        (renaming.count <= MAX_VARIABLES && cells.len() < u16::MAX as usize).then_some(())?;
        renaming.apply(&mut start);
        steps.iter_mut().for_each(|step| renaming.apply(&mut step.result));
        let hypotheses = steps.iter().fold(parent.hypotheses, |all, step| all | step.by.hypotheses);
        Some(Fact { cells, hypotheses, depth, origin: Origin::Derived { parent, start, steps } })
    }

    /// The normal form of a clause, and `steps` followed by those that lead to it.
    fn simplify(&mut self, cells: &[Cell], mut steps: Vec<Step>) -> Option<(Vec<Cell>, Vec<Step>)> {
        let mut normal = self.normalise(cells, &mut steps)?;
        while variables(&normal) == 0
            && let Some((mut more, gathered)) = self.gatherer.gather(&self.rewriter, &normal)
            && let Some(next) = self.normalise(&gathered, &mut more)
            && (terms(&normal).zip(terms(&next)).find(|(old, new)| old != new))
                .is_some_and(|(old, new)| self.rewriter.order.is_greater(old, new, None))
        {
            steps.append(&mut more);
            normal = next;
        }
        self.ticks += 2 * TICKS_PER_UNIT + 10 * steps.len() as u64;
        Some((normal, steps))
    }

    fn normalise(&mut self, cells: &[Cell], steps: &mut Vec<Step>) -> Option<Vec<Cell>> {
        self.normaliser.trace = Some(Vec::new());
        let normal = self.normaliser.normalise((&self.rewriter, None), cells).map(<[_]>::to_vec);
        steps.extend(self.normaliser.trace.take()?);
        normal
    }

    fn depth(&self, clause: u32, inference: Inference) -> u32 {
        let own = self.clauses[clause as usize].fact.depth;
        match inference {
            Inference::Overlap { rule, .. } => {
                1 + own.max(self.rewriter.rules[rule as usize].fact.depth)
            }
            _ => own,
        }
    }

    /// Puts greater sides first, and first among the conditions the one that fewest facts fit.
    fn arrange<'a>(&self, mut literals: Literals<'a>) -> Literals<'a> {
        for (left, right) in &mut literals {
            let order = &self.rewriter.order;
            if order.is_greater(right, left, None)
                || right.len() > left.len() && !order.is_greater(left, right, None)
            {
                std::mem::swap(left, right);
            }
        }
        literals[1..].sort_by_key(|&(left, right)| {
            let symbols = left.iter().chain(right).filter(|cell| !cell.is_variable()).count();
            (!is_solved((left, right)), std::cmp::Reverse(symbols))
        });
        literals
    }

    /// Whether the fact is a ground joinable equation, whose instances are then dropped as well.
    fn dismiss(&mut self, fact: &Fact) -> bool {
        let Completion { rewriter, normaliser, rng, .. } = self;
        let is_joinable =
            fact.is_unit() && is_ground_joinable(rewriter, normaliser, &fact.cells, rng);
        if is_joinable {
            self.subsumers.set(&fact.cells, JOINABLE, true);
        }
        is_joinable
    }

    /// Retires the clauses that later ones have made redundant.
    fn review(&mut self) {
        for number in (0..self.clauses.len() as u32).rev() {
            let Clause { fact, is_active, .. } = &self.clauses[number as usize];
            let is_goal = *is_active && !fact.is_unit() && variables(&fact.cells) == 0;
            if is_goal && self.gatherer.gather(&self.rewriter, &fact.cells).is_some() {
                self.retire(number);
            } else if *is_active && fact.depth > 0 {
                let fact = fact.clone();
                self.set_active(number, false);
                let literals: Literals = equations(&fact.cells).collect();
                if !self.subsumers.cover(&literals) && !self.dismiss(&fact) {
                    self.set_active(number, true);
                }
            }
        }
    }

    fn set_active(&mut self, number: u32, is_active: bool) {
        let clause = &mut self.clauses[number as usize];
        self.ticks += 6 * clause.fact.cells.len() as u64;
        clause.is_active = is_active;
        clause.rules.clone().for_each(|rule| self.rewriter.set_active(rule, is_active));
        if clause.rules.clone().all(|rule| !self.rewriter.rules[rule as usize].is_oriented) {
            self.subsumers.set(&clause.fact.cells, number, is_active);
        }
    }

    fn activate(&mut self, fact: &Arc<Fact>) {
        if let Origin::Derived { start, steps, .. } = &fact.origin {
            let stored = steps.iter().map(|step| step.result.len() + 12).sum::<usize>();
            self.stored_cells += stored + 2 * start.len() + 40;
        }
        let (number, first) = (self.clauses.len() as u32, self.rewriter.rules.len() as u32);
        if fact.is_unit() {
            self.rewriter.add(fact);
            self.gatherer.notice(fact);
        }
        let rules = first..self.rewriter.rules.len() as u32;
        self.clauses.push(Clause { fact: fact.clone(), is_active: false, rules: rules.clone() });
        self.set_active(number, true);
        rules.clone().for_each(|rule| self.retire_rewritten_by(rule));
        let eligible = self.enter_positions(number);
        if !fact.is_unit() {
            self.consider(number, Inference::Resolve);
        }
        for at in eligible {
            for rule in self.rewriter.index.unifiable(subterm(&fact.cells, at as usize)) {
                self.consider(number, Inference::Overlap { rule, at });
            }
        }
        for rule in rules {
            let left = self.rewriter.rules[rule as usize].sides().0;
            let is_variable = left[0].is_variable();
            for Position { clause, at, is_eligible } in self.positions.unifiable(left) {
                // The overlap of two whole left sides was made the other way round.
                let Clause { is_active, fact, .. } = &self.clauses[clause as usize];
                let is_root = fact.is_unit() && (at == 0 || at as usize == fact.cells[0].size());
                let is_made = clause == number || is_root && !is_variable;
                if is_eligible && *is_active && !is_made {
                    self.consider(clause, Inference::Overlap { rule, at });
                }
            }
        }
    }

    /// Indexes the clause's subterms, and gives the positions of the eligible ones.
    fn enter_positions(&mut self, clause: u32) -> Vec<u16> {
        let fact = &self.clauses[clause as usize].fact;
        let blurred = |&it: &Cell| if it.is_variable() { Cell::variable(0, it.sort()) } else { it };
        let key: Vec<_> = fact.cells.iter().map(blurred).collect();
        let (selected, mut eligible, mut at) = (!fact.is_unit() as usize, Vec::new(), 0);
        for (place, (left, right)) in equations(&fact.cells).enumerate() {
            let is_selected = place == selected && (place == 0 || !is_solved((left, right)));
            for (side, other) in [(left, right), (right, left)] {
                let is_eligible = is_selected && self.rewriter.order.may_exceed(side, other);
                for &cell in side {
                    if !cell.is_variable() && cell != Cell::TRUE {
                        let position = Position { clause, at, is_eligible };
                        self.positions.entries(subterm(&key, at as usize)).push(position);
                        self.ticks += 4 * cell.size() as u64;
                        eligible.extend(is_eligible.then_some(at));
                    }
                    at += 1;
                }
            }
        }
        eligible
    }

    /// A clause that is retired leaves the active ones, and comes back simplified.
    fn retire_rewritten_by(&mut self, number: u32) {
        let rule = &self.rewriter.rules[number as usize];
        let ((left, right), mut rewritten) = (rule.sides(), Vec::new());
        if !rule.can_rewrite {
            return;
        }
        for Position { clause, at, .. } in self.positions.unifiable(left) {
            let Clause { fact, is_active, .. } = &self.clauses[clause as usize];
            let redex = subterm(&fact.cells, at as usize);
            let descends = |result: Vec<Cell>| self.rewriter.order.is_greater(redex, &result, None);
            self.ticks += 3;
            if *is_active
                && let Some(matching) = Matching::of(left, redex)
                && (rule.is_oriented || matching.apply(right).is_some_and(descends))
            {
                rewritten.push(clause);
            }
        }
        rewritten.into_iter().for_each(|clause| self.retire(clause));
    }

    fn retire(&mut self, clause: u32) {
        let Clause { fact, is_active, .. } = &self.clauses[clause as usize];
        if *is_active {
            let weight = fact.depth.min(1);
            self.set_active(clause, false);
            self.passive.push(Pending { weight, clause, inference: Inference::Copy });
        }
    }

    /// Lets an inference wait, if it can be made and its conclusion is not redundant.
    fn consider(&mut self, clause: u32, inference: Inference) -> Option<()> {
        self.ticks += 10;
        let cells = match self.start(clause, inference)? {
            (start, Some((at, result))) => replace(&start, at, &result)?,
            (start, None) => start,
        };
        self.ticks += cells.len() as u64;
        let depth = self.depth(clause, inference);
        let literals = literals(self.normaliser.normalise((&self.rewriter, None), &cells)?)?;
        if !self.subsumers.cover(&literals) {
            // Putting a variable's value in its place only simplifies the clause.
            let selected = equations(&self.clauses[clause as usize].fact.cells).nth(1);
            let is_urgent = inference == Inference::Resolve && selected.is_some_and(is_solved);
            let weight = if is_urgent { 1 } else { self.weights.weigh(&literals, depth) };
            self.passive.push(Pending { weight, clause, inference });
        }
        Some(())
    }
}

/// A position, and the term that is put there.
type Rewritten = (usize, Vec<Cell>);

/// The side of a literal in which a position lies, and the other side.
fn side_at(cells: &[Cell], at: usize) -> Equation<'_> {
    match sides(cells) {
        (left, right) if at < left.len() => (left, right),
        (left, right) if at < left.len() + right.len() => (right, left),
        (left, right) => side_at(&cells[left.len() + right.len()..], at - left.len() - right.len()),
    }
}

/// Whether a condition only says what a variable is.
fn is_solved((left, right): Equation) -> bool {
    let defines =
        |one: &[Cell], other| one[0].is_variable() && variables(one) & variables(other) == 0;
    defines(left, right) || defines(right, left)
}
