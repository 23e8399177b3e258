//! The values of one case, and the means to return to an earlier state of them.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::code::{Choice, ConstructorId, Expr, FALSE, INTEGER, Routine, SortId, TRUE, Ty};
use super::sorts::Sorts;

/// A place among the cells. The truth values are at their constructors' numbers.
pub type Address = u32;
/// Where some addresses start, in [`Heap::rows`]: fields, arguments, or the slots of a call.
pub type Row = u32;

#[derive(Clone, Copy)]
pub enum Cell<'a> {
    Data(ConstructorId, Row),
    Integer(i64),
    /// With so many of its arguments.
    Closure(&'a Routine, Row, u16),
    /// Not chosen yet. That of a function stays, and its values are [`Entry`]s.
    Hole(Hole),
    /// Not evaluated yet.
    Thunk(&'a Expr, Row),
    /// Evaluated, to a cell that is neither a thunk nor a link.
    Link(Address),
}

#[derive(Clone, Copy)]
pub struct Hole {
    pub ty: Ty,
    /// How far its value may grow.
    pub size: u16,
    pub seed: u32,
}

/// A chosen function's value at a key. Its keys are known to differ, and hold no thunks.
#[derive(Clone, Copy)]
pub struct Entry {
    pub function: Address,
    pub key: Address,
    pub value: Address,
}

#[derive(Default)]
pub struct Heap<'a> {
    cells: Vec<Cell<'a>>,
    pub rows: Vec<Address>,
    pub entries: Vec<Entry>,
    /// What the case relies on, each with its value if it has one.
    pub choices: Vec<(Choice, Option<Address>)>,
    /// The sort of each opaque element in use.
    pub elements: Vec<SortId>,
    /// Calls that were left unevaluated: the routine, the arguments and the hole for the result.
    pub abstractions: Vec<(u32, Row, Address)>,
    /// The earlier contents of cells below `kept`.
    trail: Vec<(Address, Cell<'a>)>,
    kept: Address,
}

#[derive(Clone, Copy)]
pub struct Mark([u32; 7]);

impl<'a> Heap<'a> {
    pub fn clear(&mut self) {
        self.trail.clear();
        self.restore(Mark([0; 7]));
        self.cells.extend([Cell::Data(FALSE, 0), Cell::Data(TRUE, 0)]);
    }

    pub fn mark(&mut self) -> Mark {
        self.kept = self.cells.len() as Address;
        let Heap { cells, rows, entries, choices, elements, abstractions, trail, .. } = self;
        let lengths = [
            cells.len(),
            rows.len(),
            entries.len(),
            choices.len(),
            elements.len(),
            abstractions.len(),
            trail.len(),
        ];
        Mark(lengths.map(|length| length as u32))
    }

    pub fn restore(&mut self, Mark(lengths): Mark) {
        let [cells, rows, entries, choices, elements, abstractions, trail] =
            lengths.map(|length| length as usize);
        for (address, cell) in self.trail.drain(trail..).rev() {
            self.cells[address as usize] = cell;
        }
        self.cells.truncate(cells);
        self.rows.truncate(rows);
        self.entries.truncate(entries);
        self.choices.truncate(choices);
        self.elements.truncate(elements);
        self.abstractions.truncate(abstractions);
        self.kept = cells as Address;
    }

    #[inline]
    pub fn get(&self, address: Address) -> Cell<'a> {
        self.cells[address as usize]
    }

    #[inline]
    pub fn follow(&self, address: Address) -> Address {
        if let Cell::Link(target) = self.get(address) { target } else { address }
    }

    #[inline]
    pub fn at(&self, row: Row, place: u32) -> Address {
        self.follow(self.rows[(row + place) as usize])
    }

    #[inline]
    pub fn add(&mut self, cell: Cell<'a>) -> Address {
        self.cells.push(cell);
        self.cells.len() as Address - 1
    }

    #[inline]
    pub fn set(&mut self, address: Address, cell: Cell<'a>) {
        let old = std::mem::replace(&mut self.cells[address as usize], cell);
        if address < self.kept {
            self.trail.push((address, old));
        }
    }

    #[inline]
    pub fn add_row(&mut self, length: u32) -> Row {
        let row = self.rows.len();
        self.rows.resize(row + length as usize, 0);
        row as Row
    }

    #[inline]
    pub fn copy(&mut self, from: Row, to: Row, count: u32) {
        for place in 0..count {
            self.rows[(to + place) as usize] = self.rows[(from + place) as usize];
        }
    }

    /// A row of `length` that starts with `exprs`, unevaluated.
    #[inline]
    pub fn delay_all(&mut self, exprs: &'a [Expr], slots: Row, length: u32) -> Row {
        let row = self.add_row(length);
        for (place, expr) in (row as usize..).zip(exprs) {
            self.rows[place] = self.delay(expr, slots);
        }
        row
    }

    #[inline]
    pub fn delay(&mut self, expr: &'a Expr, slots: Row) -> Address {
        match expr {
            &Expr::Variable(slot) => self.rows[(slots + slot) as usize],
            _ => self.add(Cell::Thunk(expr, slots)),
        }
    }

    pub fn rely_on(&mut self, choice: Choice) {
        if !self.choices.iter().any(|&(known, _)| known == choice) {
            self.choices.push((choice, None));
        }
    }

    /// Adds to the rows up to `count` values of type `ty`: the latest keys, then what lies within
    /// the first `variables` slots.
    pub fn add_parts(&mut self, sorts: &Sorts, variables: u32, (count, ty): (usize, Ty)) {
        const MAX_VISITED: usize = 256;
        let keys = self.entries.iter().rev().map(|entry| entry.key).take(MAX_VISITED / 2);
        let mut found: Vec<Address> = (0..variables).map(|slot| self.at(0, slot)).collect();
        found.extend(keys);
        let (first, mut place) = (self.rows.len(), 0);
        while place < found.len().min(MAX_VISITED) && self.rows.len() < first + count {
            let address = found[place];
            let fits = match self.get(address) {
                Cell::Data(id, row) => {
                    let fields = 0..sorts.constructor(id).fields.len() as u32;
                    found.extend(fields.map(|field| self.at(row, field)));
                    ty == Ty::of(sorts.constructor(id).sort)
                }
                Cell::Integer(_) => ty == Ty::of(INTEGER),
                Cell::Hole(hole) => ty == hole.ty,
                _ => false,
            };
            if fits && !found[..place].contains(&address) && place >= variables as usize {
                self.rows.push(address);
            }
            place += 1;
        }
    }

    /// Of a value that is evaluated and chosen throughout. All functions hash alike.
    pub fn hash(&self, sorts: &Sorts, value: Address) -> u64 {
        let (mut hasher, mut waiting) = (FxHasher::default(), smallvec::SmallVec::<[_; 16]>::new());
        waiting.push(self.follow(value));
        while let Some(address) = waiting.pop() {
            match self.get(address) {
                Cell::Data(constructor, row) => {
                    (constructor + 1).hash(&mut hasher);
                    let count = sorts.constructor(constructor).fields.len() as u32;
                    waiting.extend((0..count).map(|place| self.at(row, place)));
                }
                Cell::Integer(value) => (u32::MAX, value).hash(&mut hasher),
                _ => {}
            }
        }
        hasher.finish()
    }
}
