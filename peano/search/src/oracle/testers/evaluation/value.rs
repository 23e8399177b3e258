//! The values of a case's variables apart from any heap, and the ways to make them smaller.

use super::code::{ConstructorId, INTEGER, Ty};
use super::heap::{Address, Cell, Heap};
use super::narrowing::Plan;
use super::sorts::Sorts;

/// Values one after another, each as its constructor and then its fields.
#[derive(Clone, Default)]
pub struct Values(Vec<(Ty, Part)>);

#[derive(Clone, Copy)]
enum Part {
    Data(ConstructorId),
    Integer(i64),
    Open,
}

impl Values {
    /// Of the first `count` slots.
    pub fn read(sorts: &Sorts, heap: &Heap, count: usize) -> Self {
        let mut waiting: Vec<Address> = (0..count as u32).rev().map(|at| heap.at(0, at)).collect();
        let mut parts = Vec::new();
        while let Some(address) = waiting.pop() {
            parts.push(match heap.get(address) {
                Cell::Data(id, row) => {
                    let fields = 0..sorts.constructor(id).fields.len() as u32;
                    waiting.extend(fields.rev().map(|place| heap.at(row, place)));
                    (Ty::of(sorts.constructor(id).sort), Part::Data(id))
                }
                Cell::Integer(value) => (Ty::of(INTEGER), Part::Integer(value)),
                Cell::Hole(hole) => (hole.ty, Part::Open),
                _ => unreachable!("a variable's value is chosen, and never computed"),
            });
        }
        Values(parts)
    }

    /// Puts them in the first slots.
    pub fn write(&self, sorts: &Sorts, heap: &mut Heap, plan: &Plan) {
        let (mut waiting, mut variables) = (Vec::new(), 0..);
        for (name, &(ty, part)) in (0..).zip(&self.0) {
            let place = waiting.pop().or_else(|| variables.next()).unwrap_or_default();
            let cell = match part {
                Part::Data(id) => {
                    let count = sorts.constructor(id).fields.len() as u32;
                    let row = heap.add_row(count);
                    waiting.extend((row..row + count).rev());
                    Cell::Data(id, row)
                }
                Part::Integer(value) => Cell::Integer(value),
                Part::Open => plan.hole(ty, name),
            };
            heap.rows[place as usize] = heap.add(cell);
        }
    }

    /// Their constructors with fields, and then the magnitude of their integers.
    pub fn size(&self, sorts: &Sorts) -> (usize, u128) {
        self.0.iter().fold((0, 0), |(count, sum), &(_, part)| match part {
            Part::Data(id) => (count + !sorts.constructor(id).fields.is_empty() as usize, sum),
            Part::Integer(value) => (count, sum + u128::from(value.unsigned_abs())),
            Part::Open => (count, sum),
        })
    }

    /// With the value at `place` left open, and with each of its fields of the same type for it.
    /// `None` if there is no such place.
    pub fn smaller_at(&self, sorts: &Sorts, place: usize) -> Option<Vec<Values>> {
        let (&(ty, part), end) = (self.0.get(place)?, self.end(sorts, place));
        let with = |new: &[(Ty, Part)]| Values([&self.0[..place], new, &self.0[end..]].concat());
        let is_least = end == place + 1 && !matches!(part, Part::Integer(value) if value != 0);
        let mut smaller = if is_least { Vec::new() } else { vec![with(&[(ty, Part::Open)])] };
        let mut field = place + 1;
        while field < end {
            let next = self.end(sorts, field);
            smaller.extend((self.0[field].0 == ty).then(|| with(&self.0[field..next])));
            field = next;
        }
        Some(smaller)
    }

    fn end(&self, sorts: &Sorts, mut place: usize) -> usize {
        let mut awaited = 1;
        while awaited > 0 {
            if let (_, Part::Data(id)) = self.0[place] {
                awaited += sorts.constructor(id).fields.len();
            }
            (place, awaited) = (place + 1, awaited - 1);
        }
        place
    }
}
