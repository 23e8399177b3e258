//! What the sorts and symbols of flat terms stand for in the theory.

use peano_kernel::{Env, Node, Term};
use rustc_hash::FxHashMap;

use super::term::{
    Cell, FORMULA_SORTS, MAX_SORTS, MAX_SYMBOLS, MAX_VARIABLES, Sort, arguments, substitute,
};

/// Locals that stand for the variables of flat terms are numbered from here, above a goal's own.
pub const FIRST_VARIABLE: u32 = 1 << 20;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Meaning {
    True,
    /// The goal with this number is proved.
    Mark(usize),
    /// The conditions of the elimination with this statement hold.
    Trigger(Term),
    /// A symbol of the theory, or a function that makes a term with a binder.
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
        // Atoms have a sort of their own, which is no type of the theory. It also fills free places.
        let mut sorts = vec![Env::KIND; FORMULA_SORTS as usize];
        sorts[1] = Env::PROP;
        Symbols { sorts, all: vec![truth], numbers: FxHashMap::default() }
    }

    pub fn sort(&mut self, env: &Env, ty: Term) -> Option<Sort> {
        if !self.sorts.contains(&ty) {
            let free = self.sorts[1..].iter().position(|&sort| sort == Env::KIND);
            match free.filter(|_| is_predicate(env, ty)) {
                Some(place) => self.sorts[1 + place] = ty,
                None if self.sorts.len() < MAX_SORTS => self.sorts.push(ty),
                None => {}
            }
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

    /// A constant that stands for `term`, unless that is a formula. Some room is left for symbols
    /// that are needed more.
    pub fn name(&mut self, term: &[Cell]) -> Option<Cell> {
        (!term[0].is_formula() && self.all.len() < MAX_SYMBOLS * 7 / 8).then_some(())?;
        self.cell(Meaning::Name(term.to_vec()), Vec::new(), term[0].sort())
    }

    pub fn meaning(&self, cell: Cell) -> Option<&Meaning> {
        (!cell.is_variable()).then(|| &self.all[cell.number()].meaning)
    }

    /// Whether `cells` has nothing that belongs to a goal.
    pub fn is_general(&self, cells: &[Cell]) -> bool {
        let is_local = |meaning: &Meaning| !matches!(meaning, Meaning::True | Meaning::Constant(_));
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
        let applied = arguments(term).try_fold(head, |applied, argument| {
            let argument = self.term(env, argument)?;
            Some(env.app(applied, argument))
        })?;
        env.normalise(applied).ok()
    }

    /// Some term of type `ty`, made of `locals` and the theory's symbols.
    pub fn inhabitant(&self, env: &mut Env, locals: &[Term], ty: Term) -> Option<Term> {
        let own = |env: &Env, ty| locals.iter().copied().find(|&it| env.type_of_local(it) == ty);
        if let Some(local) = own(env, ty) {
            return Some(local);
        }
        let mut found: Vec<_> = self.sorts.iter().map(|&sort| own(env, sort)).collect();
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
        let ty = if ty == Env::PROP { Env::KIND } else { ty };
        env.normalise(found[self.sorts.iter().position(|&sort| sort == ty)?]?).ok()
    }
}

/// Whether `ty` is `prop`, or a function into it.
pub fn is_predicate(env: &Env, ty: Term) -> bool {
    match env.node(ty) {
        Node::Pi(_, body) => is_predicate(env, body),
        _ => ty == Env::PROP,
    }
}
