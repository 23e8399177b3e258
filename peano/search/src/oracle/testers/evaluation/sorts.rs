//! The members of each sort: constructor terms, integers, or a few elements.

use std::ops::Range;

use peano_kernel::{Env, Node, Term};
use peano_syntax::{Role, Signature};
use rustc_hash::FxHashMap;

use super::code::{ConstructorId, Expr, INTEGER, SortId, TRUTH, Ty};

/// A quantifier is decided over a sort with at most so many members.
const MAX_MEMBERS: usize = 64;

pub struct Sorts {
    sorts: Vec<Sort>,
    constructors: Vec<Constructor>,
    numbers: FxHashMap<Term, SortId>,
}

pub struct Sort {
    pub term: Term,
    /// Its constructors stand for its elements.
    pub is_opaque: bool,
    pub constructors: Range<ConstructorId>,
    /// Cheapest first.
    pub by_cost: Vec<ConstructorId>,
    pub is_recursive: bool,
    /// Of its smallest value.
    size: u32,
}

pub struct Constructor {
    /// None for a truth value or an element.
    pub constant: Option<Term>,
    pub sort: SortId,
    pub fields: Vec<Field>,
    /// How much larger its smallest value is than the smallest of its sort.
    pub cost: u32,
    pub recursive_fields: u32,
}

#[derive(Clone, Copy)]
pub struct Field {
    pub ty: Ty,
    /// It may hold a value of the constructor's own sort.
    pub is_recursive: bool,
}

impl Sorts {
    /// Each opaque sort gets `elements` members. `None` if constructor terms cannot be the members
    /// of some sort that has constructors.
    pub fn new(env: &Env, signature: &Signature, elements: usize) -> Option<Self> {
        let (roles, program) = (signature.roles(env), signature.program());
        let integers = program.integers().map(|integers| integers.sort);
        let declared = signature.declarations().iter().filter(|each| {
            each.ty == Env::TYPE && each.role == Role::Assumed && Some(each.constant) != integers
        });
        let terms = [Env::PROP, integers.unwrap_or(Env::KIND)].into_iter();
        let terms: Vec<Term> = terms.chain(declared.map(|each| each.constant)).collect();
        let numbers = terms.iter().copied().zip(0..).collect();
        let mut all = Sorts { sorts: Vec::new(), constructors: Vec::new(), numbers };
        for (sort, term) in (0..).zip(terms) {
            let (first, generated) = (all.constructors.len(), roles.sort(term));
            let constants: Vec<Option<Term>> = match (sort, generated) {
                (TRUTH, _) => vec![None; 2],
                (INTEGER, None) => Vec::new(),
                (INTEGER, Some(_)) => return None,
                (_, None) => vec![None; elements],
                (_, Some(generated)) => generated.constructors.iter().copied().map(Some).collect(),
            };
            for (place, &constant) in constants.iter().enumerate() {
                let types = constant.and_then(|it| roles.constructor(it)).map(|it| &it.fields);
                let field = |&ty| Some(Field { ty: all.ty(env, ty)?, is_recursive: false });
                let fields: Vec<Field> =
                    types.into_iter().flatten().map(field).collect::<Option<_>>()?;
                // Nothing has checked what an induction axiom calls a constructor.
                if let (Some(it), None) = (constant, program.datatype(term))
                    && (fields.iter().any(|field| field.ty.arity > 0 || field.ty.sort == TRUTH)
                        || program.function(it).is_some()
                        || constants[..place].contains(&constant))
                {
                    return None;
                }
                let constructor =
                    Constructor { constant, sort, fields, cost: 0, recursive_fields: 0 };
                all.constructors.push(constructor);
            }
            let constructors = first as u32..all.constructors.len() as u32;
            all.sorts.push(Sort {
                term,
                is_opaque: sort > INTEGER && generated.is_none(),
                by_cost: constructors.clone().collect(),
                constructors,
                is_recursive: false,
                size: 0,
            });
        }
        all.settle_costs()?;
        all.settle_recursion();
        Some(all)
    }

    pub fn all(&self) -> &[Sort] {
        &self.sorts
    }

    #[inline]
    pub fn sort(&self, sort: SortId) -> &Sort {
        &self.sorts[sort as usize]
    }

    #[inline]
    pub fn constructor(&self, constructor: ConstructorId) -> &Constructor {
        &self.constructors[constructor as usize]
    }

    pub fn constants(&self) -> impl Iterator<Item = (Term, ConstructorId)> {
        self.constructors.iter().zip(0..).filter_map(|(each, id)| Some((each.constant?, id)))
    }

    /// `None` for a proposition, and for a type that depends on something.
    pub fn ty(&self, env: &Env, term: Term) -> Option<Ty> {
        match env.node(term) {
            Node::Pi(domain, body) if env.loose(term) == 0 => {
                let result = self.ty(env, domain).and(self.ty(env, body))?;
                Some(Ty { arity: result.arity.checked_add(1)?, ..result })
            }
            _ => self.numbers.get(&term).map(|&sort| Ty::of(sort)),
        }
    }

    /// All its values, if they are few.
    pub fn members(&self, ty: Ty) -> Option<Vec<Expr>> {
        let sort = self.sort(ty.sort);
        (ty.arity == 0 && ty.sort != INTEGER && !sort.is_recursive).then_some(())?;
        (sort.size as usize <= MAX_MEMBERS).then_some(())?;
        let mut members = Vec::new();
        for id in sort.constructors.clone() {
            let mut tuples = vec![Vec::new()];
            for field in &self.constructor(id).fields {
                let values = self.members(field.ty)?;
                (members.len() + tuples.len() * values.len() <= MAX_MEMBERS).then_some(())?;
                let longer = |tuple: &Vec<Expr>| {
                    let with = |value: &Expr| [tuple, std::slice::from_ref(value)].concat();
                    values.iter().map(with).collect::<Vec<_>>()
                };
                tuples = tuples.iter().flat_map(longer).collect();
            }
            members.extend(tuples.into_iter().map(|fields| Expr::Construct(id, fields.into())));
        }
        Some(members)
    }

    pub fn may_hold_elements(&self, sort: SortId) -> bool {
        self.may_hold(sort, |inner| self.sort(inner).is_opaque)
    }

    /// A few small values that differ in shape.
    pub fn samples(&self, ty: Ty) -> Vec<Expr> {
        let sort = self.sort(ty.sort);
        match ty {
            Ty { arity: 1.., .. } => return Vec::new(),
            Ty { sort: INTEGER, .. } => return [0, 1, -1].map(Expr::Integer).into(),
            _ => {}
        }
        let mut samples: Vec<Expr> = Vec::new();
        for &id in sort.by_cost.iter().cycle().take(3) {
            let field = |field: &Field| match samples.last() {
                Some(last) if field.ty == ty => last.clone(),
                _ => Expr::Any(field.ty),
            };
            let fields = self.constructor(id).fields.iter().map(field).collect();
            samples.push(Expr::Construct(id, fields));
        }
        samples
    }

    /// A value's size is the number of its constructors that have fields. Fails on an empty sort.
    fn settle_costs(&mut self) -> Option<()> {
        let mut least: Vec<Option<u32>> = vec![None; self.sorts.len()];
        least[INTEGER as usize] = Some(0);
        let size = |constructor: &Constructor, least: &[Option<u32>]| {
            let add = |sum: u32, field: &Field| sum.checked_add(least[field.ty.sort as usize]?);
            constructor.fields.iter().try_fold(!constructor.fields.is_empty() as u32, add)
        };
        let mut is_settled = false;
        while !std::mem::replace(&mut is_settled, true) {
            for constructor in &self.constructors {
                let (new, old) = (size(constructor, &least), &mut least[constructor.sort as usize]);
                if new.is_some_and(|new| old.is_none_or(|old| new < old)) {
                    (*old, is_settled) = (new, false);
                }
            }
        }
        least.iter().all(Option::is_some).then_some(())?;
        for constructor in &mut self.constructors {
            constructor.cost = size(constructor, &least)? - least[constructor.sort as usize]?;
        }
        for (sort, size) in self.sorts.iter_mut().zip(least) {
            sort.size = size?;
            sort.by_cost.sort_by_key(|&id| self.constructors[id as usize].cost);
        }
        Some(())
    }

    fn settle_recursion(&mut self) {
        for id in 0..self.constructors.len() {
            for place in 0..self.constructors[id].fields.len() {
                let Constructor { sort, ref fields, .. } = self.constructors[id];
                if self.may_hold(fields[place].ty.sort, |inner| inner == sort) {
                    self.constructors[id].fields[place].is_recursive = true;
                    self.constructors[id].recursive_fields += 1;
                    self.sorts[sort as usize].is_recursive = true;
                }
            }
        }
    }

    fn may_hold(&self, outer: SortId, is_sought: impl Fn(SortId) -> bool) -> bool {
        let (mut waiting, mut seen) = (vec![outer], rustc_hash::FxHashSet::default());
        while let Some(sort) = waiting.pop() {
            if is_sought(sort) {
                return true;
            }
            let fields =
                self.sort(sort).constructors.clone().map(|id| &self.constructor(id).fields);
            waiting.extend(fields.flatten().map(|it| it.ty.sort).filter(|&it| seen.insert(it)));
        }
        false
    }
}
