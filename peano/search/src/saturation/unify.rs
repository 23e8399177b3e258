//! Matching and unification.

use super::term::{Cell, MAX_VARIABLES, arguments, close, substitute, subterm, terms};

/// Values for the variables of a pattern.
pub struct Matching<'a>([Option<&'a [Cell]>; 2 * MAX_VARIABLES + 1]);

impl<'a> Matching<'a> {
    /// Both may be several terms in a row.
    pub fn of(pattern: &[Cell], target: &'a [Cell]) -> Option<Self> {
        let (mut values, mut at) = ([None; 2 * MAX_VARIABLES + 1], 0);
        for cell in pattern {
            let found = *target.get(at)?;
            if cell.is_variable() {
                let value = subterm(target, at);
                if cell.sort() != found.sort()
                    || *values[cell.number()].get_or_insert(value) != value
                {
                    return None;
                }
                at += value.len();
            } else if cell.head() == found.head() {
                at += 1;
            } else {
                return None;
            }
        }
        Some(Matching(values))
    }

    /// A variable that has no value becomes [`Cell::any`].
    pub fn apply(&self, cells: &[Cell]) -> Option<Vec<Cell>> {
        let value = |leaf: Cell| if leaf.is_variable() { self.0[leaf.number()] } else { None };
        let or_any = |&cell: &Cell| match cell.is_variable() && value(cell).is_none() {
            true => Cell::any(cell.sort()),
            false => cell,
        };
        let mut instance = Vec::new();
        substitute(&cells.iter().map(or_any).collect::<Vec<_>>(), &value, &mut instance)?;
        Some(instance)
    }
}

/// A term, and what to add to the numbers of its variables to keep them apart from another's.
pub type Shifted<'a> = (&'a [Cell], usize);

pub struct Unifier<'a> {
    values: [Option<Shifted<'a>>; 2 * MAX_VARIABLES],
    /// Values that share variables can stand for terms of exponential size.
    fuel: usize,
}

impl<'a> Unifier<'a> {
    pub fn new() -> Self {
        Unifier { values: [None; 2 * MAX_VARIABLES], fuel: 4096 }
    }

    pub fn unify(&mut self, one: Shifted<'a>, other: Shifted<'a>) -> bool {
        let (one, other) = (self.resolve(one), self.resolve(other));
        match (one.0[0], other.0[0]) {
            (a, b) if a.sort() != b.sort() || !self.spend() => false,
            (a, _) if a.is_variable() => self.bind(a.number() + one.1, other),
            (_, b) if b.is_variable() => self.bind(b.number() + other.1, one),
            (a, b) => {
                let mut pairs = arguments(one.0).zip(arguments(other.0));
                a.head() == b.head() && pairs.all(|(a, b)| self.unify((a, one.1), (b, other.1)))
            }
        }
    }

    /// Appends the instance of some terms.
    pub fn apply(&self, (cells, shift): Shifted<'a>, out: &mut Vec<Cell>) -> Option<()> {
        for term in terms(cells) {
            let (term, shift) = self.resolve((term, shift));
            if term[0].is_variable() {
                out.push(Cell::variable(term[0].number() + shift, term[0].sort()));
            } else {
                let start = out.len();
                out.push(term[0]);
                self.apply((&term[1..], shift), out)?;
                close(out, start)?;
            }
        }
        Some(())
    }

    fn resolve(&self, mut term: Shifted<'a>) -> Shifted<'a> {
        while term.0[0].is_variable()
            && let Some(value) = self.values[term.0[0].number() + term.1]
        {
            term = value;
        }
        term
    }

    fn bind(&mut self, variable: usize, value: Shifted<'a>) -> bool {
        if value.0[0].is_variable() && value.0[0].number() + value.1 == variable {
            return true;
        }
        let fits = !self.occurs(variable, value);
        self.values[variable] = Some(value);
        fits
    }

    fn occurs(&mut self, variable: usize, (term, shift): Shifted<'a>) -> bool {
        let mut numbers = term.iter().filter(|it| it.is_variable()).map(|it| it.number() + shift);
        !self.spend()
            || numbers.any(|number| {
                number == variable
                    || self.values[number].is_some_and(|it| self.occurs(variable, it))
            })
    }

    fn spend(&mut self) -> bool {
        self.fuel = self.fuel.saturating_sub(1);
        self.fuel > 0
    }
}
