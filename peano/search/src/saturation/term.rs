//! First-order terms, flat and in preorder. A slice of cells is a term, or several in a row.

/// No term has more cells, so that its size fits in its first.
pub const MAX_SIZE: usize = (1 << 12) - 1;
pub const MAX_SYMBOLS: usize = 1 << 13;
pub const MAX_SORTS: usize = 1 << 6;
/// Of one clause. The overlap of two has twice as many.
pub const MAX_VARIABLES: usize = 32;

pub type Sort = u8;

/// The first sorts are those of atoms, of formulas, and of predicates.
pub const FORMULA_SORTS: Sort = 8;

/// From the highest bit: is it a variable (1), its sort (6), its number (13), its term's size (12).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u32);

impl Cell {
    /// An atom `p` is the equation `p = TRUE`.
    pub const TRUE: Cell = Cell::symbol(0, 0);

    pub const fn symbol(number: usize, sort: Sort) -> Self {
        Cell((sort as u32) << 25 | (number as u32) << 12 | 1)
    }

    pub fn variable(number: usize, sort: Sort) -> Self {
        Cell(1 << 31 | Cell::symbol(number, sort).0)
    }

    /// Stands in a proof where any term of the sort would do.
    pub fn any(sort: Sort) -> Self {
        Cell::variable(2 * MAX_VARIABLES, sort)
    }

    pub fn is_variable(self) -> bool {
        self.0 >> 31 == 1
    }

    pub fn sort(self) -> Sort {
        (self.0 >> 25 & 0x3f) as Sort
    }

    /// Whether it heads an atom, or a formula or a predicate within one.
    pub fn is_formula(self) -> bool {
        self.sort() < FORMULA_SORTS
    }

    pub fn number(self) -> usize {
        (self.0 >> 12 & 0x1fff) as usize
    }

    pub fn size(self) -> usize {
        (self.0 & 0xfff) as usize
    }

    /// The same for all terms that begin with its symbol.
    pub fn head(self) -> Cell {
        Cell(self.0 & !0xfff | 1)
    }

    pub fn sized(self, size: usize) -> Option<Cell> {
        (size <= MAX_SIZE).then_some(Cell(self.0 & !0xfff | size as u32))
    }
}

pub fn subterm(cells: &[Cell], at: usize) -> &[Cell] {
    &cells[at..at + cells[at].size()]
}

pub fn terms(mut cells: &[Cell]) -> impl Iterator<Item = &[Cell]> {
    std::iter::from_fn(move || {
        let (first, rest) = cells.split_at(cells.first()?.size());
        cells = rest;
        Some(first)
    })
}

pub fn arguments(term: &[Cell]) -> impl Iterator<Item = &[Cell]> {
    terms(&term[1..])
}

pub type Equation<'a> = (&'a [Cell], &'a [Cell]);

/// The terms two by two.
pub fn equations(cells: &[Cell]) -> impl Iterator<Item = Equation<'_>> {
    let mut terms = terms(cells);
    std::iter::from_fn(move || Some((terms.next()?, terms.next()?)))
}

pub fn sides(cells: &[Cell]) -> Equation<'_> {
    let left = subterm(cells, 0);
    (left, subterm(cells, left.len()))
}

/// A bit for each variable.
pub fn variables(cells: &[Cell]) -> u64 {
    cells.iter().filter(|cell| cell.is_variable()).fold(0, |set, cell| set | 1 << cell.number())
}

/// Gives the term that begins at `start` the size that it has grown to.
pub fn close(cells: &mut [Cell], start: usize) -> Option<()> {
    cells[start] = cells[start].sized(cells.len() - start)?;
    Some(())
}

pub fn replace(cells: &[Cell], at: usize, new: &[Cell]) -> Option<Vec<Cell>> {
    let old = cells[at].size();
    let mut replaced = [&cells[..at], new, &cells[at + old..]].concat();
    for (place, cell) in replaced[..at].iter_mut().enumerate() {
        if place + cell.size() > at {
            *cell = cell.sized(cell.size() + new.len() - old)?;
        }
    }
    Some(replaced)
}

/// Appends `cells`, with a term in place of each leaf for which `value` has one.
pub fn substitute<'a>(
    cells: &[Cell],
    value: &impl Fn(Cell) -> Option<&'a [Cell]>,
    out: &mut Vec<Cell>,
) -> Option<()> {
    for term in terms(cells) {
        if let [leaf] = term {
            out.extend_from_slice(value(*leaf).unwrap_or(term));
        } else {
            let start = out.len();
            out.push(term[0]);
            substitute(&term[1..], value, out)?;
            close(out, start)?;
        }
    }
    Some(())
}

/// Numbers variables in the order in which it meets them.
pub struct Renaming {
    numbers: [Option<u8>; 2 * MAX_VARIABLES],
    pub count: usize,
}

impl Renaming {
    pub fn new() -> Self {
        Renaming { numbers: [None; 2 * MAX_VARIABLES], count: 0 }
    }

    pub fn apply(&mut self, cells: &mut [Cell]) {
        for cell in cells.iter_mut().filter(|cell| cell.is_variable()) {
            let number = *self.numbers[cell.number()].get_or_insert_with(|| {
                self.count += 1;
                self.count as u8 - 1
            });
            *cell = Cell::variable(number as usize, cell.sort());
        }
    }
}

/// The terms in a row, with their variables numbered in order.
pub fn canonical(terms: &[&[Cell]]) -> Vec<Cell> {
    let mut cells = terms.concat();
    Renaming::new().apply(&mut cells);
    cells
}
