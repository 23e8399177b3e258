//! Lazy evaluation that chooses a value when it needs one, and can go back to choose another. Each
//! step follows from an equation, so the result holds whatever the holes that remain.

use peano_kernel::{Node, Term};

use super::code::{
    All, Arithmetic, Case, Choice, Expr, FALSE, INTEGER, Operation, Routine, TRUE, Ty,
};
use super::heap::{Address, Cell, Entry, Heap, Hole, Mark, Row};
use super::model::Model;
use super::narrowing::{Alternatives, Narrower, Order, Plan, mix};

pub enum Outcome {
    Value(Address),
    /// It took too long, overflowed, or met what cannot be decided.
    CannotTell,
    /// The steps that `run` was given are spent.
    Paused,
}

#[derive(Clone, Copy)]
enum Control<'a> {
    Evaluate(&'a Expr, Row),
    /// A cell that is neither a thunk nor a link.
    Return(Address),
    Stuck,
}

/// What is done with a value.
#[derive(Clone, Copy)]
enum Frame<'a> {
    Finish,
    Update(Address),
    Case(&'a Case, Row),
    Apply(Address),
    LeftOperand(&'a Arithmetic, Row),
    RightOperand(&'a Operation, Address),
    /// Each with the other side. Among keys, all functions count as equal.
    LeftSide {
        right: Address,
        is_key: bool,
    },
    RightSide {
        left: Address,
        is_key: bool,
    },
    /// If the value is true, so many fields are yet to be compared.
    Fields {
        left: Row,
        right: Row,
        count: u32,
        is_key: bool,
    },
    /// Evaluates all parts of the value, and then returns any.
    Normalise,
    NormaliseFields {
        row: Row,
        count: u32,
    },
    Give(Address),
    /// Looks for the key from this entry on. If the value is true, that before it has the key.
    Lookup {
        function: Address,
        key: Address,
        next: u32,
    },
    /// If the value is true, the instances from this one on are yet to be tried.
    Instances(&'a All, Row, u32),
    /// Likewise the parts from the first of these places in the rows to the second.
    Parts(&'a All, Row, Row, Row),
}

/// A state to go back to, in which a hole can take another value.
struct Fork {
    alternatives: Alternatives,
    value: Address,
    mark: Mark,
    frames: u32,
    top: u32,
    fuel: u32,
    steps_left: u64,
}

pub struct Machine<'a> {
    model: &'a Model,
    pub heap: Heap<'a>,
    pub narrower: Narrower<'a>,
    control: Control<'a>,
    /// Each with the place of the one below it. Those that a fork needs are never overwritten.
    frames: Vec<(Frame<'a>, u32)>,
    top: u32,
    kept_frames: u32,
    forks: Vec<Fork>,
    variables: u32,
    fuel: u32,
    /// Of this case.
    pub steps_left: u64,
}

impl<'a> Machine<'a> {
    pub fn new(model: &'a Model, plan: Plan) -> Self {
        Machine {
            model,
            heap: Heap::default(),
            narrower: Narrower { sorts: &model.language.sorts, plan, is_cut: false },
            control: Control::Stuck,
            frames: Vec::with_capacity(64),
            top: 0,
            kept_frames: 0,
            forks: Vec::with_capacity(16),
            variables: 0,
            fuel: 0,
            steps_left: 0,
        }
    }

    /// Begins to evaluate `routine` on holes of these types, which are at the start of the rows.
    pub fn start(&mut self, routine: &'a Routine, types: &[Ty], plan: Plan) {
        self.heap.clear();
        self.frames.clear();
        self.forks.clear();
        (self.narrower.plan, self.narrower.is_cut) = (plan, false);
        (self.fuel, self.steps_left, self.kept_frames) = (plan.fuel, plan.steps, 0);
        self.variables = types.len() as u32;
        let slots = self.heap.add_row(routine.slots);
        for (place, &ty) in types.iter().enumerate() {
            self.heap.rows[place] = self.heap.add(plan.hole(ty, place as u64));
        }
        self.push(Frame::Finish);
        self.control = Control::Evaluate(&routine.body, slots);
    }

    /// The value of what was started, evaluated throughout.
    pub fn normal_form(&mut self) -> Option<Address> {
        let Control::Evaluate(body, slots) = self.control else { return None };
        let value = self.heap.delay(body, slots);
        self.push(Frame::Give(value));
        self.push(Frame::Normalise);
        self.control = self.enter(value);
        match self.run(&mut { u64::MAX }) {
            Outcome::Value(value) => Some(value),
            _ => None,
        }
    }

    /// Takes its steps from `allowance`.
    pub fn run(&mut self, allowance: &mut u64) -> Outcome {
        let mut control = self.control;
        let outcome = loop {
            if self.steps_left == 0 {
                break Outcome::CannotTell;
            }
            if *allowance == 0 {
                break Outcome::Paused;
            }
            *allowance -= 1;
            self.steps_left -= 1;
            control = match control {
                Control::Evaluate(expr, slots) => self.evaluate(expr, slots),
                Control::Return(value) => match self.pop() {
                    Frame::Finish => break Outcome::Value(value),
                    frame => self.resume(frame, value),
                },
                Control::Stuck => break Outcome::CannotTell,
            };
        };
        self.control = control;
        outcome
    }

    /// Goes on with the next value of the latest hole that has one, if any has.
    pub fn backtrack(&mut self) -> bool {
        while let Some(fork) = self.forks.last_mut() {
            self.heap.restore(fork.mark);
            self.fuel = fork.fuel;
            if self.narrower.bind_next(&mut self.heap, &mut fork.alternatives, &mut self.fuel) {
                self.frames.truncate(fork.frames as usize);
                (self.top, self.kept_frames) = (fork.top, fork.frames);
                (self.control, self.steps_left) = (Control::Return(fork.value), fork.steps_left);
                return true;
            }
            self.forks.pop();
        }
        false
    }

    #[inline]
    fn push(&mut self, frame: Frame<'a>) {
        self.frames.push((frame, self.top));
        self.top = self.frames.len() as u32 - 1;
    }

    #[inline]
    fn pop(&mut self) -> Frame<'a> {
        let (frame, below) = self.frames[self.top as usize];
        if self.top >= self.kept_frames {
            self.frames.pop();
        }
        self.top = below;
        frame
    }

    #[inline]
    fn enter(&mut self, address: Address) -> Control<'a> {
        match self.heap.get(address) {
            Cell::Thunk(expr, slots) => {
                self.push(Frame::Update(address));
                Control::Evaluate(expr, slots)
            }
            Cell::Link(target) => Control::Return(target),
            _ => Control::Return(address),
        }
    }

    #[inline]
    fn give(&mut self, cell: Cell<'a>) -> Control<'a> {
        Control::Return(self.heap.add(cell))
    }

    #[inline(always)]
    fn evaluate(&mut self, expr: &'a Expr, slots: Row) -> Control<'a> {
        match expr {
            &Expr::Variable(slot) => self.enter(self.heap.rows[(slots + slot) as usize]),
            &Expr::Integer(value) => self.give(Cell::Integer(value)),
            Expr::Construct(constructor, fields) => {
                let row = self.heap.delay_all(fields, slots, fields.len() as u32);
                self.give(Cell::Data(*constructor, row))
            }
            Expr::Call(number, arguments) => {
                let routine = &self.model.routines[*number as usize];
                let row = self.heap.delay_all(arguments, slots, routine.slots);
                if self.narrower.plan.order == Order::Abstract
                    && let Some(hole) = self.abstraction(*number, row)
                {
                    return Control::Return(hole);
                }
                match &routine.body {
                    Expr::Case(case) => self.inspect(case, row),
                    body => Control::Evaluate(body, row),
                }
            }
            Expr::Case(case) => self.inspect(case, slots),
            Expr::Closure(closure) => {
                let (routine, given) = &**closure;
                let Ok(count) = u16::try_from(given.len() + 1) else { return Control::Stuck };
                let row = self.heap.delay_all(given, slots, given.len() as u32);
                self.give(Cell::Closure(routine, row, count - 1))
            }
            Expr::Apply(parts) => {
                let argument = self.heap.delay(&parts[1], slots);
                self.push(Frame::Apply(argument));
                Control::Evaluate(&parts[0], slots)
            }
            Expr::Equal(sides) => {
                let right = self.heap.delay(&sides[1], slots);
                self.push(Frame::LeftSide { right, is_key: false });
                Control::Evaluate(&sides[0], slots)
            }
            Expr::Arithmetic(arithmetic) => {
                self.push(Frame::LeftOperand(arithmetic, slots));
                Control::Evaluate(&arithmetic.operands[0], slots)
            }
            Expr::All(all) => self.try_instance(all, slots, 0),
            &Expr::Open(constant, ty) => Control::Return(self.open(constant, ty)),
            &Expr::Any(ty) => self.give(self.narrower.plan.hole(ty, !self.steps_left)),
            Expr::Relying(choice, rest) => {
                self.heap.rely_on(*choice);
                Control::Evaluate(rest, slots)
            }
            Expr::CannotTell => Control::Stuck,
        }
    }

    #[inline(always)]
    fn inspect(&mut self, case: &'a Case, slots: Row) -> Control<'a> {
        let Expr::Variable(slot) = case.on else {
            self.push(Frame::Case(case, slots));
            return Control::Evaluate(&case.on, slots);
        };
        let value = self.heap.at(slots, slot);
        match self.heap.get(value) {
            Cell::Data(constructor, fields) => self.select(case, slots, constructor, fields),
            _ => {
                self.push(Frame::Case(case, slots));
                self.enter(value)
            }
        }
    }

    #[inline(always)]
    fn select(&mut self, case: &'a Case, slots: Row, constructor: u32, fields: Row) -> Control<'a> {
        self.heap.copy(fields, slots + case.fields, self.count_fields(constructor));
        Control::Evaluate(&case.arms[(constructor - case.first) as usize], slots)
    }

    #[inline(always)]
    fn resume(&mut self, frame: Frame<'a>, value: Address) -> Control<'a> {
        let is_true = |cell| matches!(cell, Cell::Data(TRUE, _));
        match (frame, self.heap.get(value)) {
            (Frame::Update(thunk), _) => {
                self.heap.set(thunk, Cell::Link(value));
                Control::Return(value)
            }
            (Frame::Case(case, slots), Cell::Data(constructor, fields)) => {
                self.select(case, slots, constructor, fields)
            }
            (Frame::Case(..) | Frame::Instances(..) | Frame::Parts(..), Cell::Hole(_)) => {
                self.narrow(value, None, frame, value)
            }
            (Frame::Apply(argument), Cell::Closure(routine, given, count)) => {
                let (count, row) = (u32::from(count), self.heap.add_row(routine.slots));
                self.heap.copy(given, row, count);
                self.heap.rows[(row + count) as usize] = argument;
                match u16::try_from(count + 1) {
                    _ if count + 1 == routine.arity => Control::Evaluate(&routine.body, row),
                    Ok(count) => self.give(Cell::Closure(routine, row, count)),
                    Err(_) => Control::Stuck,
                }
            }
            (Frame::Apply(key), Cell::Hole(_)) => {
                // A key that held a thunk could need this very function to be compared.
                self.push(Frame::Lookup { function: value, key, next: 0 });
                self.push(Frame::Give(FALSE));
                self.push(Frame::Normalise);
                self.enter(key)
            }
            (Frame::LeftOperand(Arithmetic { operation, operands }, slots), _) => {
                self.push(Frame::RightOperand(operation, value));
                Control::Evaluate(&operands[1], slots)
            }
            (Frame::RightOperand(operation, left), _) => self.calculate(operation, left, value),
            (Frame::LeftSide { right, is_key }, _) => {
                self.push(Frame::RightSide { left: value, is_key });
                self.enter(right)
            }
            (Frame::RightSide { left, is_key }, _) => self.compare(left, value, is_key),
            (Frame::Fields { left, right, count, is_key }, cell) if is_true(cell) => {
                self.compare_fields(left, right, count, is_key)
            }
            (Frame::Instances(all, slots, next), cell) if is_true(cell) => {
                self.try_instance(all, slots, next)
            }
            (Frame::Parts(all, slots, next, end), cell) if is_true(cell) => {
                self.try_part(all, slots, next, end)
            }
            (Frame::Fields { .. } | Frame::Instances(..) | Frame::Parts(..), _) => {
                Control::Return(FALSE)
            }
            (Frame::Normalise, Cell::Data(constructor, row)) => {
                self.normalise_fields(row, self.count_fields(constructor))
            }
            (Frame::Normalise, Cell::Hole(hole))
                if self.narrower.plan.order == Order::Fixed && hole.ty.arity == 0 =>
            {
                self.narrow(value, None, frame, value)
            }
            (Frame::Normalise, _) => Control::Return(value),
            (Frame::NormaliseFields { row, count }, _) => self.normalise_fields(row, count),
            (Frame::Give(other), _) => self.enter(other),
            (Frame::Lookup { next, .. }, cell) if is_true(cell) => {
                Control::Return(self.heap.entries[next as usize - 1].value)
            }
            (Frame::Lookup { function, key, next }, _) => self.look_up(function, key, next),
            (Frame::Finish | Frame::Case(..) | Frame::Apply(_), _) => Control::Stuck,
        }
    }

    #[inline]
    fn count_fields(&self, constructor: u32) -> u32 {
        self.narrower.sorts.constructor(constructor).fields.len() as u32
    }

    /// Chooses a value for the hole at `address`, and gives `value` to `frame` again.
    fn narrow(
        &mut self,
        address: Address,
        hint: Option<i64>,
        frame: Frame<'a>,
        value: Address,
    ) -> Control<'a> {
        let Cell::Hole(hole @ Hole { ty: Ty { arity: 0, .. }, .. }) = self.heap.get(address) else {
            return Control::Stuck;
        };
        self.push(frame);
        let mut alternatives = Alternatives { address, hole, hint, tried: 0 };
        if self.narrower.plan.order == Order::Fixed {
            self.narrower.bind_next(&mut self.heap, &mut alternatives, &mut self.fuel);
            return Control::Return(value);
        }
        let Machine { top, fuel, steps_left, .. } = *self;
        let (mark, frames) = (self.heap.mark(), self.frames.len() as u32);
        self.kept_frames = frames;
        // The smallest value costs nothing, so there always is a first.
        self.narrower.bind_next(&mut self.heap, &mut alternatives, &mut self.fuel);
        self.forks.push(Fork { alternatives, value, mark, frames, top, fuel, steps_left });
        Control::Return(value)
    }

    /// Narrows whichever is a hole, where `frame` awaits the right one.
    fn narrow_either(&mut self, left: Address, right: Address, frame: Frame<'a>) -> Control<'a> {
        let is_comparison = !matches!(frame, Frame::RightOperand(operation, _)
            if !matches!(operation, Operation::AtMost(_)));
        let (hole, other) =
            if let Cell::Hole(_) = self.heap.get(left) { (left, right) } else { (right, left) };
        let hint = match self.heap.get(other) {
            Cell::Integer(value) if is_comparison => Some(value),
            _ => None,
        };
        self.narrow(hole, hint, frame, right)
    }

    fn calculate(
        &mut self,
        operation: &'a Operation,
        left: Address,
        right: Address,
    ) -> Control<'a> {
        let (Cell::Integer(one), Cell::Integer(other)) =
            (self.heap.get(left), self.heap.get(right))
        else {
            return self.narrow_either(left, right, Frame::RightOperand(operation, left));
        };
        match *operation {
            Operation::AtMost(no) => self.give(Cell::Data(no + (one <= other) as u32, 0)),
            Operation::Divide(constant) | Operation::Modulo(constant) if other == 0 => {
                self.push(Frame::Apply(left));
                Control::Return(self.open(constant, Ty { sort: INTEGER, arity: 1 }))
            }
            _ => operation.of(one, other).map_or(Control::Stuck, |it| self.give(Cell::Integer(it))),
        }
    }

    fn compare(&mut self, left: Address, right: Address, is_key: bool) -> Control<'a> {
        match (self.heap.get(left), self.heap.get(right)) {
            _ if left == right => Control::Return(TRUE),
            (Cell::Data(one, left), Cell::Data(other, right)) => match one == other {
                true => self.compare_fields(left, right, self.count_fields(one), is_key),
                false => Control::Return(FALSE),
            },
            (Cell::Integer(one), Cell::Integer(other)) => Control::Return((one == other) as u32),
            (Cell::Closure(..) | Cell::Hole(Hole { ty: Ty { arity: 1.., .. }, .. }), _) => {
                // A chosen function ignores the functions that it is given, so not all are tried.
                self.narrower.is_cut = true;
                if is_key { Control::Return(TRUE) } else { Control::Stuck }
            }
            _ => self.narrow_either(left, right, Frame::RightSide { left, is_key }),
        }
    }

    fn compare_fields(&mut self, left: Row, right: Row, count: u32, is_key: bool) -> Control<'a> {
        if count == 0 {
            return Control::Return(TRUE);
        }
        if count > 1 {
            self.push(Frame::Fields { left: left + 1, right: right + 1, count: count - 1, is_key });
        }
        let (left, right) = (self.heap.at(left, 0), self.heap.at(right, 0));
        if left == right {
            return Control::Return(TRUE);
        }
        self.push(Frame::LeftSide { right, is_key });
        self.enter(left)
    }

    fn normalise_fields(&mut self, row: Row, count: u32) -> Control<'a> {
        if count == 0 {
            return Control::Return(TRUE);
        }
        if count > 1 {
            self.push(Frame::NormaliseFields { row: row + 1, count: count - 1 });
        }
        self.push(Frame::Normalise);
        self.enter(self.heap.at(row, 0))
    }

    fn look_up(&mut self, function: Address, key: Address, next: u32) -> Control<'a> {
        let (key, entries) = (self.heap.follow(key), &self.heap.entries[next as usize..]);
        if let Some(offset) = entries.iter().position(|entry| entry.function == function) {
            let other = entries[offset].key;
            self.push(Frame::Lookup { function, key, next: next + offset as u32 + 1 });
            return self.compare(key, other, true);
        }
        let Cell::Hole(Hole { ty, size, seed }) = self.heap.get(function) else {
            return Control::Stuck;
        };
        let name = match self.narrower.plan.order {
            Order::Fixed => self.heap.hash(self.narrower.sorts, key),
            _ => self.heap.entries.len() as u64,
        };
        let hole = Hole { ty: Ty { arity: ty.arity - 1, ..ty }, size, seed: mix(seed, name) };
        let value = self.heap.add(Cell::Hole(hole));
        self.heap.entries.push(Entry { function, key, value });
        Control::Return(value)
    }

    fn try_instance(&mut self, all: &'a All, slots: Row, next: u32) -> Control<'a> {
        let Some(instance) = all.instances.get(next as usize) else {
            let first = self.heap.rows.len() as Row;
            self.heap.add_parts(self.narrower.sorts, self.variables, all.parts);
            return self.try_part(all, slots, first, self.heap.rows.len() as Row);
        };
        let instance = self.heap.delay(instance, slots);
        self.push(Frame::Instances(all, slots, next + 1));
        self.push(Frame::Apply(instance));
        Control::Evaluate(&all.predicate, slots)
    }

    fn try_part(&mut self, all: &'a All, slots: Row, next: Row, end: Row) -> Control<'a> {
        if next == end {
            return Control::Evaluate(&all.otherwise, slots);
        }
        self.push(Frame::Parts(all, slots, next + 1, end));
        self.push(Frame::Apply(self.heap.at(next, 0)));
        Control::Evaluate(&all.predicate, slots)
    }

    fn open(&mut self, constant: Term, ty: Ty) -> Address {
        let choice = Choice::Symbol(constant);
        if let Some(&(_, Some(value))) = self.heap.choices.iter().find(|it| it.0 == choice) {
            return value;
        }
        let Node::Const(number) = self.model.env.node(constant) else { unreachable!() };
        let value = self.heap.add(self.narrower.plan.hole(ty, u64::from(number + 1) << 32));
        self.heap.choices.push((choice, Some(value)));
        value
    }

    /// A hole for the result of a recursive call whose arguments are all holes.
    fn abstraction(&mut self, number: u32, row: Row) -> Option<Address> {
        let (ty, heap) = (self.model.recursive_results[number as usize]?, &mut self.heap);
        let places = 0..self.model.routines[number as usize].arity;
        let is_hole = |place| matches!(heap.get(heap.at(row, place)), Cell::Hole(_));
        places.clone().all(is_hole).then_some(())?;
        let known = heap.abstractions.iter().find(|&&(other, given, _)| {
            other == number && places.clone().all(|at| heap.at(given, at) == heap.at(row, at))
        });
        Some(known.map(|&(.., hole)| hole).unwrap_or_else(|| {
            let hole = heap.add(self.narrower.plan.hole(ty, 0));
            heap.abstractions.push((number, row, hole));
            hole
        }))
    }
}
