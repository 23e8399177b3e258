//! What `data`, `function` and `integers` declared. The kernel sees only constants and rules; this
//! says which belong together, for the tester and the export.

use std::ops::Range;

use peano_kernel::Term;
use rustc_hash::FxHashMap;

#[derive(Clone, Debug, Default)]
pub struct Program {
    datatypes: Vec<Datatype>,
    functions: Vec<Function>,
    integers: Option<Integers>,
    /// Of each datatype's sort, and of its constructors.
    datatype_numbers: FxHashMap<Term, usize>,
    function_numbers: FxHashMap<Term, usize>,
}

#[derive(Clone, Debug)]
pub struct Datatype {
    pub sort: Term,
    /// The datatypes that were declared together, as places in [`Program::datatypes`].
    pub group: Range<usize>,
    /// All that the group declared but its selectors, as places in the signature.
    pub declarations: Range<usize>,
    pub constructors: Vec<Constructor>,
    /// It takes one motive for each datatype of the group, and one case for each of their constructors.
    pub induction: Term,
    pub cases: Term,
    /// A constructor has only fields that were known to have members when it was declared.
    pub(crate) is_inhabited: bool,
}

#[derive(Clone, Debug)]
pub struct Constructor {
    pub constant: Term,
    /// Their types.
    pub fields: Vec<Term>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub constant: Term,
    /// The functions that were defined together, as places in [`Program::functions`].
    pub group: Range<usize>,
    /// All that the group declared, as places in the signature.
    pub declarations: Range<usize>,
    /// One local for each argument that its branches take.
    pub parameters: Vec<Term>,
    pub result: Term,
    pub body: Body,
    /// One for each branch. For a test, its introduction and its elimination.
    pub rules: Vec<Term>,
    pub termination: Termination,
    /// Two branches differ where they overlap. Its tree follows the earlier, and it is assumed.
    pub has_conflict: bool,
    /// It takes one motive for each function of the group, and one case for each of their leaves.
    pub induction: Option<Term>,
    /// The arguments than which its result is never larger.
    pub bounds: Vec<(Size, usize)>,
}

#[derive(Clone, Debug)]
pub enum Body {
    Cases(CaseTree),
    /// It gives the constructor `value` just where `proposition` holds of the parameters.
    Test {
        value: Term,
        proposition: Term,
    },
}

/// A function's branches as one decision tree over its parameters.
#[derive(Clone, Debug)]
pub enum CaseTree {
    /// No branch applies, so the value is fixed but unknown.
    Missing,
    Leaf(Term),
    /// On a variable, which the arms then no longer mention, or on the term of a guard.
    Split {
        on: Term,
        arms: Vec<Arm>,
    },
}

/// There is one for each constructor, in order.
#[derive(Clone, Debug)]
pub struct Arm {
    pub constructor: Term,
    /// New locals.
    pub fields: Vec<Term>,
    pub tree: CaseTree,
}

/// Why the equations of a group have a solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Termination {
    /// Each call within the group lowers these, compared in order. Without calls there are none.
    Measures(Vec<Measure>),
    /// A `terminates` block proved the induction principle, before the equations were known.
    Proved,
    /// Nothing shows it. The equations are hypotheses, and may contradict each other.
    Assumed,
}

/// A number for each call of a group's functions, which are listed in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Measure {
    Rank(Vec<usize>),
    /// The sizes of these arguments, added up.
    Sum(Size, Vec<Vec<usize>>),
}

/// A value's size is one more than the sum of the sizes of some of its fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// Those whose datatype is of the same group, so that a list's size does not depend on its items.
    Spine,
    /// Those of any datatype.
    Whole,
}

#[derive(Clone, Debug)]
pub struct Integers {
    /// All that `integers` declared, as places in the signature.
    pub declarations: Range<usize>,
    pub sort: Term,
    pub zero: Term,
    pub one: Term,
    pub add: Term,
    pub multiply: Term,
    pub negate: Term,
    /// Twice its argument, and one more than that.
    pub bits: [Term; 2],
    pub at_most: Term,
    pub divide: Term,
    pub modulo: Term,
    /// What `at_most` gives: false, then true.
    pub answers: [Term; 2],
}

impl Integers {
    /// It is one of those that polynomials and numerals are made of.
    pub fn is_ring_operation(&self, constant: Term) -> bool {
        self.operations()[..7].contains(&constant)
    }

    pub fn operations(&self) -> [Term; 10] {
        let Integers { zero, one, add, multiply, negate, bits, at_most, divide, modulo, .. } =
            *self;
        [zero, one, add, multiply, negate, bits[0], bits[1], at_most, divide, modulo]
    }
}

impl Program {
    pub fn datatypes(&self) -> &[Datatype] {
        &self.datatypes
    }

    /// Selectors are among them.
    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    pub fn integers(&self) -> Option<&Integers> {
        self.integers.as_ref()
    }

    pub fn datatype(&self, sort: Term) -> Option<&Datatype> {
        self.datatype_numbers.get(&sort).map(|&n| &self.datatypes[n]).filter(|d| d.sort == sort)
    }

    pub fn constructor(&self, constant: Term) -> Option<(&Datatype, &Constructor)> {
        let datatype = &self.datatypes[*self.datatype_numbers.get(&constant)?];
        Some((datatype, datatype.constructors.iter().find(|c| c.constant == constant)?))
    }

    pub fn function(&self, constant: Term) -> Option<&Function> {
        self.function_numbers.get(&constant).map(|&number| &self.functions[number])
    }

    /// The functions whose equations are hypotheses.
    pub fn assumed(&self) -> impl Iterator<Item = &Function> {
        self.functions.iter().filter(|function| function.termination == Termination::Assumed)
    }

    pub(crate) fn add_datatype(&mut self, datatype: Datatype) {
        let constants = datatype.constructors.iter().map(|constructor| constructor.constant);
        let number = self.datatypes.len();
        self.datatype_numbers.extend(constants.chain([datatype.sort]).map(|each| (each, number)));
        self.datatypes.push(datatype);
    }

    pub(crate) fn add_function(&mut self, function: Function) {
        self.function_numbers.insert(function.constant, self.functions.len());
        self.functions.push(function);
    }

    pub(crate) fn set_integers(&mut self, integers: Integers) {
        self.integers = Some(integers);
    }

    /// Forgets what the first `count` declarations do not hold whole.
    pub(super) fn truncate(&mut self, count: usize) {
        while let Some(datatype) = self.datatypes.pop_if(|last| last.declarations.end > count) {
            self.datatype_numbers.remove(&datatype.sort);
            for constructor in datatype.constructors {
                self.datatype_numbers.remove(&constructor.constant);
            }
        }
        while let Some(function) = self.functions.pop_if(|last| last.declarations.end > count) {
            self.function_numbers.remove(&function.constant);
        }
        self.integers.take_if(|integers| integers.declarations.end > count);
    }
}
