//! The values that a hole may take, one constructor at a time, and the order of trying them.

use super::code::{Choice, ConstructorId, INTEGER, Ty};
use super::heap::{Address, Cell, Heap, Hole};
use super::sorts::{Field, Sorts};

/// The bounds on the values of a case.
#[derive(Clone, Copy)]
pub struct Plan {
    pub order: Order,
    /// How far all values may grow together.
    pub fuel: u32,
    /// How far a variable may grow, and how far the items in a list or a tree.
    pub size: u16,
    pub item_size: u16,
    pub seed: u32,
    /// The steps after which a case is given up.
    pub steps: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Smallest,
    /// As `Smallest`, but a recursive function may give any value at arguments that are all holes.
    /// A failure then means nothing, while an exploration that ends without one is a proof.
    Abstract,
    Random,
    /// Each value depends on the seed alone, and not on what is evaluated.
    Fixed,
}

/// A hole, and which of its values have been tried.
#[derive(Clone, Copy)]
pub struct Alternatives {
    pub address: Address,
    pub hole: Hole,
    /// The integer with which it is being compared.
    pub hint: Option<i64>,
    pub tried: u32,
}

pub struct Narrower<'a> {
    pub sorts: &'a Sorts,
    pub plan: Plan,
    /// Some value was left out for its size.
    pub is_cut: bool,
}

/// The finaliser of SplitMix64.
pub fn mix(seed: u32, with: u64) -> u32 {
    let mut bits = (u64::from(seed) << 32 | 0x9e37_79b9)
        .wrapping_add(with.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    (bits >> 32) as u32
}

impl Plan {
    /// `name` tells it from the other holes that are part of nothing.
    pub fn hole(&self, ty: Ty, name: u64) -> Cell<'static> {
        let size = if ty.arity > 0 || ty.sort == INTEGER { self.item_size } else { self.size };
        Cell::Hole(Hole { ty, size, seed: mix(self.seed, name) })
    }

    fn is_random(&self) -> bool {
        matches!(self.order, Order::Random | Order::Fixed)
    }
}

impl Narrower<'_> {
    /// Gives the hole its next value, if it has one that `fuel` pays for.
    pub fn bind_next(&mut self, heap: &mut Heap, of: &mut Alternatives, fuel: &mut u32) -> bool {
        if of.hole.ty.sort == INTEGER {
            let Some((value, cost)) = self.next_integer(of, *fuel) else { return false };
            heap.set(of.address, Cell::Integer(value));
            *fuel -= cost;
            return true;
        }
        let Some(id) = self.next_constructor(heap, of, *fuel) else { return false };
        let (constructor, Hole { size, seed, ty }) = (self.sorts.constructor(id), of.hole);
        let row = heap.add_row(constructor.fields.len() as u32);
        for (place, &Field { ty: field, is_recursive }) in (0..).zip(&constructor.fields) {
            let size = if is_recursive {
                let share = 2 * u32::from(size) / (constructor.recursive_fields + 1);
                (share as u16).min(size.saturating_sub(1))
            } else if self.sorts.sort(ty.sort).is_recursive {
                self.plan.item_size
            } else {
                size
            };
            let hole = Hole { ty: field, size, seed: mix(seed, u64::from(place) + 1) };
            heap.rows[(row + place) as usize] = heap.add(Cell::Hole(hole));
        }
        heap.set(of.address, Cell::Data(id, row));
        *fuel -= constructor.cost;
        true
    }

    /// 0, 1, 2, -1, 3, -2 and so on, and then the hint and its neighbours.
    fn next_integer(&mut self, of: &mut Alternatives, fuel: u32) -> Option<(i64, u32)> {
        self.is_cut = true;
        let bound = u32::from(of.hole.size).min(fuel);
        let (plain, hint) = ((2 * bound).max(1), of.hint.filter(|_| bound > 0));
        let hint = hint.filter(|&hint| hint >= i64::from(bound) || hint <= 1 - i64::from(bound));
        let hint = hint.filter(|_| self.plan.order != Order::Fixed);
        let count = plain + 3 * hint.is_some() as u32;
        let first = if self.plan.is_random() { of.hole.seed % count } else { 0 };
        while of.tried < count {
            let rank = (first + of.tried) % count;
            of.tried += 1;
            let cost = rank / 2 + rank.min(1);
            let value = match rank {
                _ if rank >= plain => {
                    let value = hint?.saturating_add([0, 1, -1][(rank - plain) as usize]);
                    match value > i64::from(bound) || value <= -i64::from(bound) {
                        true => return Some((value, 1)),
                        false => continue,
                    }
                }
                3.. if rank % 2 == 1 => 1 - i64::from(cost),
                _ => i64::from(cost),
            };
            return Some((value, cost));
        }
        None
    }

    fn next_constructor(
        &mut self,
        heap: &mut Heap,
        of: &mut Alternatives,
        fuel: u32,
    ) -> Option<ConstructorId> {
        let Hole { ty, size, seed } = of.hole;
        let sort = self.sorts.sort(ty.sort);
        let cost = |id: &ConstructorId| self.sorts.constructor(*id).cost;
        let budget = if size == 0 && sort.is_recursive { 0 } else { fuel };
        let mut count = sort.by_cost.partition_point(|id| cost(id) <= budget) as u32;
        self.is_cut |= (count as usize) < sort.by_cost.len();
        if sort.is_opaque {
            heap.rely_on(Choice::Symbol(sort.term));
            if self.plan.is_random() {
                count = count.min(u32::from(size) + 1);
            } else {
                // The elements that are not in use are all alike, so one of them is enough.
                let used = heap.elements.iter().filter(|&&each| each == ty.sort).count() as u32;
                self.is_cut |= used == count;
                count = count.min(used + 1);
                heap.elements.extend((of.tried == used).then_some(ty.sort));
            }
        }
        (of.tried < count).then_some(())?;
        let mut first = 0;
        if self.plan.is_random() {
            // Against one way to stop, `size` ways to grow make all lengths of a list as likely.
            let stops = sort.by_cost.partition_point(|id| cost(id) == 0) as u32;
            first = match count > stops && sort.is_recursive {
                true if seed % (u32::from(size) + 1) > 0 => stops + (seed >> 16) % (count - stops),
                true => (seed >> 16) % stops,
                false => (seed >> 16) % count,
            };
        }
        of.tried += 1;
        Some(sort.by_cost[((first + of.tried - 1) % count) as usize])
    }
}
