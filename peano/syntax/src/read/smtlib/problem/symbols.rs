//! Declarations, which may be polymorphic, and symbols, which are their instances.

use std::ops::Index;

use rustc_hash::FxHashMap;

use super::sorts::{FamilyKind, Sort, Sorts};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(pub usize);

/// Declares the monomorphic built-ins, each with the same number as a declaration and as a symbol.
macro_rules! built_in {
    ($($constant:ident $name:literal $kind:ident ($($input:ident)*) $output:ident;)*) => {
        #[allow(clippy::upper_case_acronyms)]
        enum Number { $($constant),* }
        impl Symbol { $(pub const $constant: Symbol = Symbol(Number::$constant as usize);)* }
        const BUILT_IN: &[(&str, Kind, &[Sort], Sort)] =
            &[$(($name, Kind::$kind, &[$(Sort::$input),*], Sort::$output)),*];
    };
}

built_in! {
    TRUE "true" Constructor () BOOL;
    FALSE "false" Constructor () BOOL;
    NOT "not" Standard (BOOL) BOOL;
    AND "and" Standard (BOOL BOOL) BOOL;
    OR "or" Standard (BOOL BOOL) BOOL;
    IMPLIES "implies" Standard (BOOL BOOL) BOOL;
    ABS "abs" Standard (INT) INT;
    ZERO "0" Integer () INT;
    ONE "1" Integer () INT;
    EVEN "bit0" Integer (INT) INT;
    ODD "bit1" Integer (INT) INT;
    NEGATE "neg" Integer (INT) INT;
    ADD "+" Integer (INT INT) INT;
    MULTIPLY "*" Integer (INT INT) INT;
    DIV "div" Integer (INT INT) INT;
    MOD "mod" Integer (INT INT) INT;
    LEQ "<=" Integer (INT INT) BOOL;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Constructor,
    /// Of the constructor with this declaration.
    Selector {
        constructor: usize,
        field: usize,
    },
    Tester {
        constructor: usize,
    },
    Declared,
    /// With the first declaration of its recursive group, if it has one.
    Defined {
        group: Option<usize>,
    },
    /// A term that was given a name.
    Lifted,
    /// A sort's equality test.
    Same,
    Ite,
    /// A built-in whose definition is written out with the problem.
    Standard,
    /// Declared by Peano's `integers.`
    Integer,
}

#[derive(Clone)]
pub struct Declaration {
    pub name: String,
    pub at: usize,
    pub kind: Kind,
    pub parameters: Vec<Sort>,
    pub inputs: Vec<Sort>,
    pub output: Sort,
}

pub struct Instance {
    pub declaration: usize,
    pub arguments: Vec<Sort>,
    pub inputs: Vec<Sort>,
    pub output: Sort,
}

#[derive(Default)]
pub struct Symbols {
    pub declarations: Vec<Declaration>,
    instances: Vec<Instance>,
    interned: FxHashMap<(usize, Vec<Sort>), Symbol>,
}

impl Symbols {
    pub const SAME: usize = BUILT_IN.len();
    pub const ITE: usize = BUILT_IN.len() + 1;

    pub fn new(sorts: &mut Sorts) -> Self {
        let mut symbols = Symbols::default();
        let mut declare = |name: &str, kind, parameters: &[Sort], inputs: &[Sort], output| {
            let (name, parameters, inputs) = (name.into(), parameters.into(), inputs.into());
            symbols.declare(Declaration { name, at: 0, kind, parameters, inputs, output });
        };
        for &(name, kind, inputs, output) in BUILT_IN {
            declare(name, kind, &[], inputs, output);
        }
        let any = sorts.constant("a", 0, FamilyKind::Parameter);
        declare("same", Kind::Same, &[any], &[any, any], Sort::BOOL);
        declare("ite", Kind::Ite, &[any], &[Sort::BOOL, any, any], any);
        for declaration in 0..BUILT_IN.len() {
            symbols.instance(sorts, declaration, Vec::new());
        }
        symbols
    }

    pub fn declare(&mut self, declaration: Declaration) -> usize {
        self.declarations.push(declaration);
        self.declarations.len() - 1
    }

    pub fn instance(&mut self, sorts: &mut Sorts, index: usize, arguments: Vec<Sort>) -> Symbol {
        *self.interned.entry((index, arguments.clone())).or_insert_with(|| {
            let Declaration { parameters, inputs, output, .. } = &self.declarations[index];
            let mut instantiate = |&sort: &Sort| sorts.substitute(sort, parameters, &arguments);
            let (output, inputs) = (instantiate(output), inputs.iter().map(instantiate).collect());
            self.instances.push(Instance { declaration: index, arguments, inputs, output });
            Symbol(self.instances.len() - 1)
        })
    }

    pub fn declaration(&self, symbol: Symbol) -> &Declaration {
        &self.declarations[self[symbol].declaration]
    }

    pub fn kind(&self, symbol: Symbol) -> Kind {
        self.declaration(symbol).kind
    }
}

impl Index<Symbol> for Symbols {
    type Output = Instance;

    fn index(&self, symbol: Symbol) -> &Instance {
        &self.instances[symbol.0]
    }
}
