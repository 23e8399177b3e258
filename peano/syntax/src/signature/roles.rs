//! What a theory's axioms say of its symbols: which are constructors, and which are defined.

use peano_kernel::Term;
use rustc_hash::FxHashMap;

use super::clause::Clause;

#[derive(Clone, Debug, Default)]
pub struct Roles {
    pub(super) sorts: FxHashMap<Term, Generated>,
    pub(super) constructors: FxHashMap<Term, Constructs>,
    pub(super) clashes: FxHashMap<(Term, Term), Clause>,
    /// For a proposition from which anything follows, the rule that says so.
    pub(super) absurdities: FxHashMap<Term, Clause>,
    pub(super) definitions: FxHashMap<Term, Defined>,
    pub(super) tests: FxHashMap<Term, Test>,
    /// By the sort that they compare.
    pub(super) equality_tests: FxHashMap<Term, Term>,
    pub(super) rules: Vec<Term>,
}

/// A sort whose members are all made by its constructors.
#[derive(Clone, Debug)]
pub struct Generated {
    pub constructors: Vec<Term>,
    pub induction: Term,
    /// Case analysis. The induction serves if the theory has no other.
    pub cases: Term,
    /// Its constructors are distinct and injective.
    pub is_free: bool,
}

#[derive(Clone, Debug)]
pub struct Constructs {
    pub sort: Term,
    pub fields: Vec<Term>,
    /// For each field, the rule that equal values have it equal.
    pub injective: Vec<Option<Clause>>,
}

/// A function with equations whose left sides apply it to constructors and variables.
#[derive(Clone, Debug, Default)]
pub struct Defined {
    pub equations: Vec<Clause>,
    /// More than that of the functions that its equations call.
    pub height: u32,
    pub is_recursive: bool,
}

/// A function that gives `yes` just where a proposition holds, and else `no`.
#[derive(Clone, Debug)]
pub struct Test {
    pub yes: Term,
    pub no: Term,
    pub introduction: Clause,
    pub elimination: Clause,
    /// The proposition equates its two arguments.
    pub is_equality: bool,
}

impl Roles {
    /// Whether any sort has constructors.
    pub fn has_sorts(&self) -> bool {
        !self.sorts.is_empty()
    }

    pub fn sort(&self, sort: Term) -> Option<&Generated> {
        self.sorts.get(&sort)
    }

    pub fn constructor(&self, constant: Term) -> Option<&Constructs> {
        self.constructors.get(&constant)
    }

    /// The rule whose premise equates values of these constructors, in this order. It concludes any
    /// proposition, or one that has an [`Self::absurdity`].
    pub fn clash(&self, left: Term, right: Term) -> Option<&Clause> {
        self.clashes.get(&(left, right))
    }

    pub fn are_distinct(&self, one: Term, other: Term) -> bool {
        self.clash(one, other).or(self.clash(other, one)).is_some()
    }

    /// The other value, if `value` is one of just two, as a Boolean is.
    pub fn opposite(&self, value: Term) -> Option<Term> {
        let sort = self.sort(self.constructor(value)?.sort).filter(|sort| sort.is_free)?;
        let &[first, second] = &sort.constructors[..] else { return None };
        let is_plain = |constant| self.constructors[&constant].fields.is_empty();
        (is_plain(first) && is_plain(second)).then_some(if value == first { second } else { first })
    }

    pub fn absurdity(&self, proposition: Term) -> Option<&Clause> {
        self.absurdities.get(&proposition)
    }

    pub fn definition(&self, function: Term) -> Option<&Defined> {
        self.definitions.get(&function)
    }

    pub fn test(&self, function: Term) -> Option<&Test> {
        self.tests.get(&function)
    }

    pub fn equality_test(&self, sort: Term) -> Option<Term> {
        self.equality_tests.get(&sort).copied()
    }

    /// The axioms that a big step may use without naming them, other than the induction that it is.
    pub fn rules(&self) -> &[Term] {
        &self.rules
    }
}
