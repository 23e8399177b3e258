//! The two orders in which rewriting makes terms smaller.

use std::sync::Arc;

use rand::Rng;

use super::fact::Fact;
use super::symbols::{Meaning, Symbols};
use super::term::{Cell, MAX_SYMBOLS, MAX_VARIABLES, arguments, subterm, variables};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Knuth and Bendix's, with every symbol of weight one. It keeps terms short.
    KnuthBendix,
    /// The lexicographic path order. It unfolds definitions and multiplies out.
    Path,
}

/// Makes variables count as constants, each with a weight and a rank, so that the order is total.
pub struct Grounding([(usize, u32); MAX_VARIABLES]);

pub struct Order {
    kind: Kind,
    ranks: Arc<[u32]>,
    compared: std::cell::Cell<u64>,
}

/// So many ranks lie between those of two symbols, for the variables of a grounding.
const GAP: u32 = 1 << 16;

impl Order {
    pub fn new(kind: Kind, ranks: Arc<[u32]>) -> Self {
        Order { kind, ranks, compared: 0.into() }
    }

    /// The cells that all comparisons have passed, as a measure of work.
    pub fn compared(&self) -> u64 {
        self.compared.get()
    }

    /// One that puts the variables anywhere among or above the symbols of `cells`.
    pub fn grounding(&self, cells: &[Cell], max_weight: usize, rng: &mut impl Rng) -> Grounding {
        let mut grounding = Grounding([(1, 0); MAX_VARIABLES]);
        for number in 0..variables(cells).count_ones() {
            let beside = cells[rng.random_range(0..cells.len())];
            let base = match rng.random_range(0..3) {
                0 => 2 * MAX_SYMBOLS as u32 * GAP,
                _ => self.rank(beside, None).unwrap_or(GAP).max(GAP),
            };
            let rank = base - GAP / 2 + rng.random_range(0..GAP / 64) * 64 + number + 1;
            grounding.0[number as usize] = (rng.random_range(1..=max_weight), rank);
        }
        grounding
    }

    pub fn is_greater(&self, s: &[Cell], t: &[Cell], grounding: Option<&Grounding>) -> bool {
        match self.kind {
            Kind::KnuthBendix => self.is_heavier(s, t, grounding),
            Kind::Path => self.is_higher(s, t, grounding),
        }
    }

    /// Whether some instance of `s` may be greater than that of `t`.
    pub fn may_exceed(&self, s: &[Cell], t: &[Cell]) -> bool {
        s != t && !self.is_greater(t, s, None)
    }

    fn rank(&self, cell: Cell, grounding: Option<&Grounding>) -> Option<u32> {
        match cell.is_variable() {
            true => grounding.map(|it| it.0[cell.number()].1),
            // Symbols that were made later stand above all others.
            false => {
                Some(self.ranks.get(cell.number()).map_or(cell.number() as u32 * GAP, |&it| it))
            }
        }
    }

    fn is_heavier(&self, s: &[Cell], t: &[Cell], grounding: Option<&Grounding>) -> bool {
        self.compared.set(self.compared.get() + (s.len() + t.len()) as u64 / 4 + 1);
        let weight = |term: &[Cell]| match grounding {
            Some(Grounding(all)) => {
                term.iter().map(|it| if it.is_variable() { all[it.number()].0 } else { 1 }).sum()
            }
            None => term.len(),
        };
        let (left, right) = (weight(s), weight(t));
        let wins = match (self.rank(s[0], grounding), self.rank(t[0], grounding)) {
            _ if left != right => left > right,
            (Some(f), Some(g)) if f != g => f > g,
            (Some(_), Some(_)) => (arguments(s).zip(arguments(t)).find(|(a, b)| a != b))
                .is_some_and(|(a, b)| self.is_heavier(a, b, grounding)),
            _ => false,
        };
        wins && (grounding.is_some() || has_each_variable_as_often(s, t))
    }

    fn is_higher(&self, s: &[Cell], t: &[Cell], grounding: Option<&Grounding>) -> bool {
        self.compared.set(self.compared.get() + 1);
        let reaches = |part: &[Cell]| part == t || self.is_higher(part, t, grounding);
        let is_below = |part: &[Cell]| self.is_higher(s, part, grounding);
        match (self.rank(s[0], grounding), self.rank(t[0], grounding)) {
            (None, _) => false,
            (_, None) => s.contains(&t[0]),
            (f, g) if f > g => arguments(t).all(is_below),
            (f, g) if f < g => arguments(s).any(reaches),
            _ => {
                let mut pairs = arguments(s).zip(arguments(t)).skip_while(|(a, b)| a == b);
                match pairs.next() {
                    Some((a, b)) if self.is_higher(a, b, grounding) => {
                        pairs.all(|it| is_below(it.1))
                    }
                    _ => pairs.any(|it| reaches(it.0)),
                }
            }
        }
    }
}

fn has_each_variable_as_often(s: &[Cell], t: &[Cell]) -> bool {
    let mut counts = [0i16; 2 * MAX_VARIABLES];
    s.iter().filter(|cell| cell.is_variable()).for_each(|cell| counts[cell.number()] += 1);
    t.iter().filter(|cell| cell.is_variable()).all(|cell| {
        counts[cell.number()] -= 1;
        counts[cell.number()] >= 0
    })
}

/// A rank for each symbol. One stands above those that a premise defines it by or distributes it
/// over. Otherwise unary symbols are highest, and constants lowest.
pub fn precedence(symbols: &Symbols, premises: &[Arc<Fact>]) -> Arc<[u32]> {
    let mut below = vec![Vec::new(); symbols.all.len()];
    for (left, right) in premises.iter().filter(|it| it.is_unit()).map(|it| it.conclusion()) {
        let Some((defined, body)) = [(left, right), (right, left)].into_iter().find(defines) else {
            continue;
        };
        let top = defined[0].number();
        for used in body.iter().filter(|cell| !cell.is_variable()).map(|cell| cell.number()) {
            if !below[top].contains(&used) && !leads_to(&below, used, top) {
                below[top].push(used);
            }
        }
    }
    let mut levels = vec![None; below.len()];
    let mut sorted: Vec<usize> = (0..below.len()).collect();
    sorted.sort_by_cached_key(|&number| {
        let symbol = &symbols.all[number];
        let class = match (&symbol.meaning, symbol.inputs.len()) {
            (Meaning::True, _) => 0,
            (Meaning::Constant(_), 0) => 1,
            (Meaning::Local(_), 0) => 2,
            (_, 0) => 3,
            (_, 1) => 5,
            _ => 4,
        };
        (level(&below, number, &mut levels), class)
    });
    let mut ranks = vec![0; below.len()];
    (0..).zip(sorted).for_each(|(rank, number)| ranks[number] = rank * GAP);
    ranks.into()
}

/// Whether the first side is a shallow pattern, and the second begins with another function.
fn defines(&(left, right): &(&[Cell], &[Cell])) -> bool {
    let occurrences = left.iter().filter(|cell| cell.is_variable()).count();
    let is_shallow = |at| arguments(subterm(left, at)).all(|part| part[0].is_variable());
    !left[0].is_variable()
        && left[0].sort() != Cell::TRUE.sort()
        && right.len() > 1
        && left[0].head() != right[0].head()
        && (1..left.len()).all(is_shallow)
        && variables(left).count_ones() as usize == occurrences
        && variables(left) == variables(right) | variables(left)
        && (left.len() > 1 || variables(right) == 0 && !right.contains(&left[0]))
}

fn leads_to(below: &[Vec<usize>], from: usize, to: usize) -> bool {
    let (mut waiting, mut seen) = (vec![from], vec![false; below.len()]);
    while let Some(at) = waiting.pop() {
        if !std::mem::replace(&mut seen[at], true) {
            waiting.extend(&below[at]);
        }
    }
    seen[to]
}

fn level(below: &[Vec<usize>], symbol: usize, levels: &mut [Option<u32>]) -> u32 {
    if levels[symbol].is_none() {
        let highest = below[symbol].iter().map(|&used| level(below, used, levels) + 1).max();
        levels[symbol] = highest.or(Some(0));
    }
    levels[symbol].unwrap_or_default()
}
