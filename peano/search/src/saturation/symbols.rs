//! What the sorts and symbols of flat terms stand for in the theory.

use peano_kernel::{Env, Term};
use rustc_hash::FxHashMap;

use super::term::{Cell, MAX_SORTS, MAX_SYMBOLS, MAX_VARIABLES, Sort, arguments, substitute};

/// Locals that stand for the variables of flat terms are numbered from here, above a goal's own.
pub const FIRST_VARIABLE: u32 = 1 << 20;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Meaning {
    True,
    /// The goal with this number is proved.
    Mark(usize),
    Constant(Term),
    /// A variable of a goal, which is a constant while the goal is being proved.
    Local(Term),
    /// A name for this term, which has no variables and no other such name.
    Name(Vec<Cell>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Symbol {
    pub meaning: Meaning,
    pub inputs: Vec<Sort>,
    pub sort: Sort,
}

pub struct Symbols {
    sorts: Vec<Term>,
    pub all: Vec<Symbol>,
    numbers: FxHashMap<Symbol, usize>,
}

impl Symbols {
    pub fn new() -> Self {
        let truth = Symbol { meaning: Meaning::True, inputs: Vec::new(), sort: Cell::TRUE.sort() };
        // Atoms have a sort of their own, which is no type of the theory.
        Symbols { sorts: vec![Env::KIND], all: vec![truth], numbers: FxHashMap::default() }
    }

    pub fn sort(&mut self, ty: Term) -> Option<Sort> {
        if !self.sorts.contains(&ty) && self.sorts.len() < MAX_SORTS {
            self.sorts.push(ty);
        }
        self.sorts.iter().position(|&sort| sort == ty).map(|place| place as Sort)
    }

    pub fn cell(&mut self, meaning: Meaning, inputs: Vec<Sort>, sort: Sort) -> Option<Cell> {
        let symbol = Symbol { meaning, inputs, sort };
        if !self.numbers.contains_key(&symbol) && self.all.len() < MAX_SYMBOLS {
            self.numbers.insert(symbol.clone(), self.all.len());
            self.all.push(symbol.clone());
        }
        self.numbers.get(&symbol).map(|&number| Cell::symbol(number, sort))
    }

    pub fn meaning(&self, cell: Cell) -> Option<&Meaning> {
        (!cell.is_variable()).then(|| &self.all[cell.number()].meaning)
    }

    /// Whether `cells` has nothing that belongs to a goal.
    pub fn is_general(&self, cells: &[Cell]) -> bool {
        let is_local = |meaning: &Meaning| {
            matches!(meaning, Meaning::Mark(_) | Meaning::Local(_) | Meaning::Name(_))
        };
        !cells.iter().any(|&cell| self.meaning(cell).is_some_and(is_local))
    }

    pub fn named(&self, cell: Cell) -> Option<&[Cell]> {
        match self.meaning(cell)? {
            Meaning::Name(term) => Some(term),
            _ => None,
        }
    }

    /// With what each name stands for in its place.
    pub fn unfold(&self, cells: &[Cell]) -> Option<Vec<Cell>> {
        let mut unfolded = Vec::new();
        substitute(cells, &|leaf| self.named(leaf), &mut unfolded)?;
        Some(unfolded)
    }

    /// An unfolded term as the kernel has it.
    pub fn term(&self, env: &mut Env, term: &[Cell]) -> Option<Term> {
        let head = match self.meaning(term[0]) {
            None => {
                debug_assert!(term[0].number() <= 2 * MAX_VARIABLES);
                let ty = self.sorts[term[0].sort() as usize];
                env.local(FIRST_VARIABLE + term[0].number() as u32, ty)
            }
            Some(&(Meaning::Constant(head) | Meaning::Local(head))) => head,
            Some(_) => return None,
        };
        arguments(term).try_fold(head, |applied, argument| {
            let argument = self.term(env, argument)?;
            Some(env.app(applied, argument))
        })
    }

    /// Some term of type `ty`, made of `locals` and the theory's symbols.
    pub fn inhabitant(&self, env: &mut Env, locals: &[Term], ty: Term) -> Option<Term> {
        let of_type =
            |&sort: &Term| locals.iter().copied().find(|&it| env.type_of_local(it) == sort);
        let mut found: Vec<_> = self.sorts.iter().map(of_type).collect();
        for _ in 0..self.sorts.len() {
            for Symbol { meaning, inputs, sort } in &self.all {
                let inputs = inputs.iter().map(|&input| found[input as usize]);
                if let (&Meaning::Constant(head), None) = (meaning, found[*sort as usize])
                    && let Some(inputs) = inputs.collect::<Option<Vec<_>>>()
                {
                    found[*sort as usize] = Some(env.apps(head, &inputs));
                }
            }
        }
        found[self.sorts.iter().position(|&sort| sort == ty)?]
    }
}
