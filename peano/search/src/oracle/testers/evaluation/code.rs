//! The form in which terms and propositions are evaluated.

/// A place in [`super::sorts::Sorts`].
pub type SortId = u32;
pub type ConstructorId = u32;
/// A place among the variables of a call. Each is written at most once in a call, so that
/// backtracking need not restore it.
pub type Slot = u32;

/// Propositions are a sort with two constructors.
pub const TRUTH: SortId = 0;
pub const FALSE: ConstructorId = 0;
pub const TRUE: ConstructorId = 1;
pub const INTEGER: SortId = 1;

/// Something that the theory may leave open. An evaluation notes each one that it relies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Choice {
    /// The values of a constant where no equation gives them, or which members of a sort differ.
    Symbol(peano_kernel::Term),
    /// That opaque sorts have just the few members that are tried.
    SmallDomains,
    /// That a hypothesis holds in all instances, as it does in those that were tried.
    Instances,
}

/// A sort, or a function into it. The types of a function's arguments are never needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ty {
    pub sort: SortId,
    pub arity: u16,
}

impl Ty {
    pub fn of(sort: SortId) -> Self {
        Ty { sort, arity: 0 }
    }
}

#[derive(Clone, Debug)]
pub struct Routine {
    pub arity: u32,
    /// The arguments come first.
    pub slots: u32,
    pub body: Expr,
}

#[derive(Clone, Debug)]
pub enum Expr {
    Variable(Slot),
    Integer(i64),
    Construct(ConstructorId, Box<[Expr]>),
    /// Of one of the model's routines, with all its arguments.
    Call(u32, Box<[Expr]>),
    /// A routine with some of its arguments.
    Closure(Box<(Routine, Box<[Expr]>)>),
    Apply(Box<[Expr; 2]>),
    Case(Box<Case>),
    Equal(Box<[Expr; 2]>),
    Arithmetic(Box<Arithmetic>),
    All(Box<All>),
    /// The value that is chosen for a constant, once in a case.
    Open(peano_kernel::Term, Ty),
    /// A value that is chosen anew.
    Any(Ty),
    Relying(Choice, Box<Expr>),
    CannotTell,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub on: Expr,
    /// The constructor of the first arm. Those of the others follow it.
    pub first: ConstructorId,
    /// The slot of the first field.
    pub fields: Slot,
    pub arms: Box<[Expr]>,
}

#[derive(Clone, Debug)]
pub struct Arithmetic {
    pub operation: Operation,
    pub operands: [Expr; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Add,
    Multiply,
    /// It gives the first of these constructors for no, and the next for yes.
    AtMost(ConstructorId),
    /// Each with the constant whose values at zero are open.
    Divide(peano_kernel::Term),
    Modulo(peano_kernel::Term),
}

/// False if `predicate` is false of an instance, and else `otherwise`.
#[derive(Clone, Debug)]
pub struct All {
    pub predicate: Expr,
    pub instances: Vec<Expr>,
    /// So many more are taken from the parts of the case's values that have this type.
    pub parts: (usize, Ty),
    pub otherwise: Expr,
}

impl Expr {
    pub fn constant(constructor: ConstructorId) -> Expr {
        Expr::Construct(constructor, Box::default())
    }

    pub fn when(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
        let arms = Box::new([otherwise, then]);
        Expr::Case(Box::new(Case { on: condition, first: FALSE, fields: 0, arms }))
    }

    pub fn applied(self, arguments: impl IntoIterator<Item = Expr>) -> Expr {
        arguments.into_iter().fold(self, |head, argument| Expr::Apply(Box::new([head, argument])))
    }

    pub fn arithmetic(operation: Operation, left: Expr, right: Expr) -> Expr {
        if let (&Expr::Integer(left), &Expr::Integer(right)) = (&left, &right)
            && let Some(value) = operation.of(left, right)
        {
            return Expr::Integer(value);
        }
        Expr::Arithmetic(Box::new(Arithmetic { operation, operands: [left, right] }))
    }
}

impl Operation {
    /// Nothing if the result is no integer, is open, or overflows.
    pub fn of(self, left: i64, right: i64) -> Option<i64> {
        match self {
            Operation::Add => left.checked_add(right),
            Operation::Multiply => left.checked_mul(right),
            Operation::AtMost(_) => None,
            Operation::Divide(_) => left.checked_div_euclid(right),
            Operation::Modulo(_) => left.checked_rem_euclid(right),
        }
    }
}
