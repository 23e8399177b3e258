//! A finite model, whole or being filled in, and the values of expressions in it.

use super::language::{Domain, DomainId, Expr, Language};

/// The most members of a domain of functions, and the most cells of a model.
const MAX_FUNCTIONS: u32 = 4096;
const MAX_CELLS: usize = 4096;
pub const UNKNOWN: u8 = u8::MAX;

/// A cell that has no value yet, and that an expression needs.
#[derive(Clone, Copy)]
pub struct Blocked {
    pub cell: usize,
    /// Its value would be that of the whole expression.
    pub is_result: bool,
}

#[derive(Clone)]
pub struct FiniteModel {
    /// Of each domain.
    pub sizes: Vec<u32>,
    /// For each domain of functions, the numbers of its inputs and of its values.
    digits: Vec<(u32, u32)>,
    /// For each symbol, its first cell and the sizes of its inputs.
    pub tables: Vec<(usize, Vec<u32>)>,
    pub cells: Vec<u8>,
}

impl FiniteModel {
    /// `sort_sizes` are in the order of the sorts. `None` if the tables would be too large.
    pub fn empty(language: &Language, sort_sizes: &[u32]) -> Option<Self> {
        let (mut sizes, mut digits, mut sort_sizes) =
            (Vec::<u32>::new(), Vec::new(), sort_sizes.iter());
        for (domain, ..) in &language.domains {
            let (size, shape) = match *domain {
                Domain::Truth => (2, (0, 0)),
                Domain::Sort => (*sort_sizes.next()?, (0, 0)),
                Domain::Function(from, to) => {
                    let size =
                        sizes[to].checked_pow(sizes[from]).filter(|&n| n <= MAX_FUNCTIONS)?;
                    (size, (sizes[from], sizes[to]))
                }
            };
            sizes.push(size);
            digits.push(shape);
        }
        let (mut tables, mut cells) = (Vec::new(), 0usize);
        for symbol in &language.symbols {
            let inputs: Vec<u32> = symbol.inputs.iter().map(|&input| sizes[input]).collect();
            let count =
                inputs.iter().try_fold(1usize, |all, &size| all.checked_mul(size as usize))?;
            tables.push((cells, inputs));
            cells = cells.checked_add(count).filter(|&cells| cells <= MAX_CELLS)?;
        }
        Some(FiniteModel { sizes, digits, tables, cells: vec![UNKNOWN; cells] })
    }

    /// The arguments of each of a symbol's cells, in order.
    pub fn rows(&self, symbol: usize) -> impl Iterator<Item = Vec<u32>> {
        let sizes = &self.tables[symbol].1;
        (0..sizes.iter().product()).map(|row: u32| digits_of(row as u64, sizes))
    }

    /// A bound on the steps that evaluating `expr` takes.
    pub fn cost(&self, expr: &Expr) -> u64 {
        let sum =
            |parts: &[Expr]| parts.iter().fold(1u64, |all, p| all.saturating_add(self.cost(p)));
        match expr {
            Expr::Slot(_) => 1,
            Expr::Table(_, parts) => sum(parts),
            Expr::Call(_, parts) | Expr::Equal(parts) | Expr::Implies(parts) => sum(&parts[..]),
            Expr::Forall(domain, body) => {
                self.cost(body).saturating_mul(self.sizes[*domain] as u64)
            }
            Expr::Lambda(domain, body) => {
                self.cost(body).saturating_mul(self.digits[*domain].0 as u64)
            }
        }
    }

    pub fn value(&self, expr: &Expr, slots: &mut Vec<u32>) -> Result<u32, Blocked> {
        match expr {
            Expr::Slot(slot) => Ok(slots[*slot]),
            Expr::Table(symbol, arguments) => {
                let ((first, sizes), mut row) = (&self.tables[*symbol], 0);
                for (argument, size) in arguments.iter().zip(sizes) {
                    row = row * size + self.part(argument, slots)?;
                }
                match self.cells[first + row as usize] {
                    UNKNOWN => Err(Blocked { cell: first + row as usize, is_result: true }),
                    value => Ok(value as u32),
                }
            }
            Expr::Call(domain, parts) => {
                let (table, base) = (self.part(&parts[0], slots)?, self.digits[*domain].1);
                Ok(table / base.pow(self.part(&parts[1], slots)?) % base)
            }
            Expr::Equal(sides) => {
                Ok((self.part(&sides[0], slots)? == self.part(&sides[1], slots)?) as u32)
            }
            Expr::Implies(parts) => match self.part(&parts[0], slots) {
                Ok(0) => Ok(1),
                Ok(_) => self.part(&parts[1], slots),
                Err(blocked) => self.part(&parts[1], slots).ok().filter(|&v| v == 1).ok_or(blocked),
            },
            Expr::Forall(domain, body) => self.for_all(*domain, body, slots),
            Expr::Lambda(domain, body) => {
                let (inputs, base) = self.digits[*domain];
                (0..inputs)
                    .rev()
                    .try_fold(0, |table, member| Ok(table * base + self.with(member, body, slots)?))
            }
        }
    }

    #[inline]
    fn part(&self, expr: &Expr, slots: &mut Vec<u32>) -> Result<u32, Blocked> {
        match expr {
            Expr::Slot(slot) => Ok(slots[*slot]),
            _ => self.value(expr, slots).map_err(|blocked| Blocked { is_result: false, ..blocked }),
        }
    }

    fn with(&self, member: u32, body: &Expr, slots: &mut Vec<u32>) -> Result<u32, Blocked> {
        slots.push(member);
        let value = self.part(body, slots);
        slots.pop();
        value
    }

    fn for_all(&self, domain: DomainId, body: &Expr, slots: &mut Vec<u32>) -> Result<u32, Blocked> {
        let mut verdict = Ok(1);
        for member in 0..self.sizes[domain] {
            match self.with(member, body, slots) {
                Ok(0) => return Ok(0),
                other => verdict = verdict.and(other),
            }
        }
        verdict
    }
}

/// `number` in the mixed radix `sizes`, most significant first.
pub fn digits_of(mut number: u64, sizes: &[u32]) -> Vec<u32> {
    let mut digits = vec![0; sizes.len()];
    for (digit, &size) in digits.iter_mut().zip(sizes).rev() {
        (*digit, number) = ((number % size as u64) as u32, number / size as u64);
    }
    digits
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{NAT, engine};

    #[test]
    fn an_expression_has_a_value_or_names_the_cell_that_it_waits_for() {
        let calculus = engine(NAT).calculus;
        let language = Language::new(&calculus, &mut calculus.workspace());
        let mut model = FiniteModel::empty(&language, &[3]).unwrap();
        assert_eq!((&model.sizes[..], model.cells.len()), (&[2, 3, 8][..], 1 + 3 + 9));
        let one = Expr::Table(1, vec![Expr::Table(0, Vec::new())]);
        let value = |model: &FiniteModel| {
            model.value(&one, &mut Vec::new()).map_err(|b| (b.cell, b.is_result))
        };
        assert_eq!(value(&model), Err((0, false)));
        model.cells[0] = 2;
        assert_eq!(value(&model), Err((3, true)));
        model.cells[3] = 1;
        assert_eq!(value(&model), Ok(1));
        assert_eq!(model.cost(&Expr::Forall(1, Box::new(one))), 6);
        assert!(FiniteModel::empty(&language, &[100]).is_none());
    }

    #[test]
    fn digits_come_most_significant_first() {
        assert_eq!(digits_of(17, &[2, 3, 4]), [1, 1, 1]);
        assert_eq!(digits_of(14, &[2, 3, 4]), [1, 0, 2]);
    }
}
