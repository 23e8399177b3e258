//! Reading definitions off axioms. A function takes its value from the first equation that applies,
//! and a predicate holds just where one of its Horn clauses does.

use peano_kernel::{Env, Node, Term};
use peano_syntax::{Clause, Equation, Pattern, Signature, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Case, Expr, FALSE, Routine, TRUE, TRUTH};
use super::compile::{Compiler, Language, Meaning};
use super::reach::{Dependencies, constants};

/// An axiom that says what its head is at some patterns.
#[derive(Clone)]
pub struct Row {
    pub clause: Clause,
    pub head: Term,
    patterns: Vec<Term>,
    /// None for a Horn clause.
    value: Option<Term>,
}

/// The rows that were taken, in the order of the file.
#[derive(Default)]
pub struct Definitions {
    pub heads: Vec<Term>,
    pub rows: FxHashMap<Term, Vec<Row>>,
    /// The axioms that hold by these definitions, if their recursion ends.
    pub satisfied: FxHashSet<Term>,
    pub recursive: FxHashSet<Term>,
    pub may_not_terminate: bool,
}

/// For each argument of a call, whether it is smaller than the caller's, if it is no larger.
type Call = Vec<Option<bool>>;

impl Row {
    /// All constants that are neither constructors nor declared functions are still open.
    fn read(env: &Env, signature: &Signature, language: &Language, axiom: &Clause) -> Option<Row> {
        let conclusion = axiom.conclusion.term;
        let sides = Equation::of(env, signature.equality()?, conclusion);
        let (head, patterns) = env.spine(sides.map_or(conclusion, |sides| sides.left));
        let Meaning::Open(ty) = *language.meanings.get(&head)? else { return None };
        let is_definition = match sides {
            Some(_) => {
                let equations = &signature.roles(env).definition(head)?.equations;
                ty.sort != TRUTH && equations.iter().any(|each| each.proof == axiom.proof)
            }
            // The axioms of a relation on opaque sorts are seldom meant to define it.
            None => {
                signature.clause(env, head, signature.declaration_of(head)?.ty).inputs.iter().any(
                    |&input| {
                        language
                            .sorts
                            .ty(env, input)
                            .is_some_and(|it| !language.sorts.sort(it.sort).is_opaque)
                    },
                )
            }
        };
        (is_definition && patterns.len() == usize::from(ty.arity)).then_some(())?;
        let (clause, value) = (axiom.clone(), sides.map(|sides| sides.right));
        let row = Row { clause, head, patterns: patterns.to_vec(), value };
        let mut compiler = Compiler::new(language, env, &[]);
        compiler.take_slots(patterns.len());
        row.compile(&mut compiler).map(|_| row)
    }

    /// Its conditions and its value.
    fn body(&self) -> impl Iterator<Item = Pattern> {
        let conditions = self.clause.premises.iter().map(|&premise| self.clause.input(premise));
        conditions.chain(self.value.map(|value| self.clause.part(value)))
    }

    /// Whether it applies to the arguments in the first slots, and its value if so.
    fn compile(&self, compiler: &mut Compiler) -> Option<(Expr, Expr)> {
        let (env, mut tests) = (compiler.env, Vec::new());
        let mut slots = vec![None; self.clause.inputs.len()];
        for (slot, &pattern) in (0..).zip(&self.patterns) {
            let pattern = self.clause.part(pattern);
            matching(compiler, pattern, Expr::Variable(slot), &mut slots, &mut tests)?;
        }
        for &premise in &self.clause.premises {
            let condition = self.clause.input(premise);
            compiler.bound = slots[..premise].to_vec();
            if let Some(compiled) = compiler.term(condition.term) {
                tests.push((compiled, TRUE, 0));
                continue;
            }
            // A guard, whose pattern gives variables their values.
            let (head, sides) = env.spine(condition.term);
            (Some(head) == compiler.language.equality && sides.len() == 3).then_some(())?;
            let on = compiler.term(sides[1])?;
            matching(compiler, condition.with(sides[2]), on, &mut slots, &mut tests)?;
        }
        compiler.bound = slots;
        let value = self.value.map_or(Some(Expr::constant(TRUE)), |value| compiler.term(value))?;
        let sorts = &compiler.language.sorts;
        let applies = tests.into_iter().rev().fold(Expr::constant(TRUE), |rest, test| {
            let (on, wanted, fields) = test;
            let all = sorts.sort(sorts.constructor(wanted).sort).constructors.clone();
            let mut arms: Box<[Expr]> = all.clone().map(|_| Expr::constant(FALSE)).collect();
            arms[(wanted - all.start) as usize] = rest;
            Expr::Case(Box::new(Case { on, first: all.start, fields, arms }))
        });
        Some((applies, value))
    }

    fn may_overlap(&self, env: &Env, other: &Row) -> bool {
        self.patterns
            .iter()
            .zip(&other.patterns)
            .all(|(&ours, &theirs)| may_meet(env, ours, theirs))
    }

    /// Adds its calls of `group` within `part`.
    fn collect_calls(&self, env: &Env, group: &[Term], part: Pattern, calls: &mut Vec<Call>) {
        let (head, arguments) = env.spine(part.term);
        if group.contains(&head) {
            let compare = |(&argument, &pattern): (&Term, &Term)| {
                let (argument, pattern) = (part.with(argument), self.clause.part(pattern));
                is_within(env, argument, pattern).then(|| !is_same(env, argument, pattern))
            };
            calls.push(arguments.iter().zip(&self.patterns).map(compare).collect());
        } else if matches!(env.node(head), Node::Lam(..) | Node::Pi(..))
            && env.any_part(head, |inner| group.contains(&inner))
        {
            calls.push(Vec::new());
        }
        for argument in arguments {
            self.collect_calls(env, group, part.with(argument), calls);
        }
    }
}

/// Adds the tests that `on` fits `pattern`: each a value, its constructor and a slot for its fields.
fn matching(
    compiler: &mut Compiler,
    pattern: Pattern,
    on: Expr,
    slots: &mut [Option<u32>],
    tests: &mut Vec<(Expr, u32, u32)>,
) -> Option<()> {
    if let Some(input) = pattern.variable(compiler.env) {
        match (slots[input], on) {
            (Some(slot), on) => {
                tests.push((Expr::Equal(Box::new([Expr::Variable(slot), on])), TRUE, 0))
            }
            (None, Expr::Variable(slot)) => slots[input] = Some(slot),
            (None, _) => return None,
        }
        return Some(());
    }
    let (head, fields) = compiler.env.spine(pattern.term);
    let Meaning::Constructor(id) = *compiler.language.meanings.get(&head)? else { return None };
    let sorts = &compiler.language.sorts;
    let count = |id| sorts.constructor(id).fields.len();
    (fields.len() == count(id)).then_some(())?;
    let most = sorts.sort(sorts.constructor(id).sort).constructors.clone().map(count).max()?;
    let first = compiler.take_slots(most);
    tests.push((on, id, first));
    (first..).zip(fields).try_for_each(|(slot, field)| {
        matching(compiler, pattern.with(field), Expr::Variable(slot), slots, tests)
    })
}

fn may_meet(env: &Env, one: Term, other: Term) -> bool {
    match (env.node(one), env.node(other)) {
        (Node::Bound(_), _) | (_, Node::Bound(_)) => true,
        (Node::App(a, b), Node::App(c, d)) => may_meet(env, a, c) && may_meet(env, b, d),
        _ => one == other,
    }
}

fn is_same(env: &Env, one: Pattern, other: Pattern) -> bool {
    match (env.node(one.term), env.node(other.term)) {
        (Node::Bound(_), Node::Bound(_)) => one.variable(env) == other.variable(env),
        (Node::App(a, b), Node::App(c, d)) => {
            is_same(env, one.with(a), other.with(c)) && is_same(env, one.with(b), other.with(d))
        }
        (Node::Const(_), _) => one.term == other.term,
        _ => false,
    }
}

fn is_within(env: &Env, part: Pattern, whole: Pattern) -> bool {
    is_same(env, part, whole)
        || env.spine(whole.term).1.iter().any(|&field| is_within(env, part, whole.with(field)))
}

/// Whether the arguments, in some order, fall lexicographically with every call.
fn is_falling(mut calls: Vec<Call>) -> bool {
    while let Some(first) = calls.first() {
        let at = |call: &Call, place: usize| call.get(place).copied().flatten();
        let falls = |&place: &usize| {
            calls.iter().all(|call| at(call, place).is_some())
                && calls.iter().any(|call| at(call, place) == Some(true))
        };
        let Some(place) = (0..first.len()).find(falls) else { return false };
        calls.retain(|call| at(call, place) == Some(false));
    }
    true
}

impl Definitions {
    pub fn new(
        (env, signature): (&Env, &Signature),
        language: &Language,
        axioms: &[Clause],
        dependencies: &mut Dependencies,
    ) -> Self {
        let mut all = Definitions::default();
        for row in axioms.iter().filter_map(|axiom| Row::read(env, signature, language, axiom)) {
            let used: Vec<Term> = row.body().flat_map(|part| constants(env, part.term)).collect();
            let earlier = all.rows.get(&row.head).map_or(&[][..], Vec::as_slice);
            let is_first = earlier.iter().all(|other| !other.may_overlap(env, &row));
            let mut reached = dependencies.reach(used.clone());
            reached.extend(dependencies.reach(vec![row.head]));
            let calls_back = |&other: &Term| dependencies.reach(vec![other]).contains(&row.head);
            let is_recursive = all.recursive.contains(&row.head) || used.iter().any(calls_back);
            let group: Vec<Term> =
                reached.into_iter().filter(|it| is_recursive && calls_back(it)).collect();
            if !all.terminates(env, &group, &row) {
                // Such a row is a law, unless it is an equation for a case that has none.
                let mut conditions = row.clause.premises.iter().map(|&it| row.clause.inputs[it]);
                let is_circular = conditions.any(|it| env.any_part(it, |part| part == row.head));
                if row.value.is_none() || !is_first || is_circular {
                    continue;
                }
                all.may_not_terminate = true;
            }
            all.satisfied.extend((is_first || row.value.is_none()).then_some(row.clause.proof));
            all.recursive.extend(group);
            dependencies.add(row.head, used);
            all.heads.extend((!all.rows.contains_key(&row.head)).then_some(row.head));
            all.rows.entry(row.head).or_default().push(row);
        }
        all
    }

    /// Whether the functions of `group`, which call each other, still do with `new`.
    fn terminates(&self, env: &Env, group: &[Term], new: &Row) -> bool {
        let mut calls = Vec::new();
        for row in group.iter().filter_map(|head| self.rows.get(head)).flatten().chain([new]) {
            row.body().for_each(|part| row.collect_calls(env, group, part, &mut calls));
        }
        group.iter().all(|head| *head == new.head || self.rows.contains_key(head))
            && is_falling(calls)
    }

    /// `missing` is its value where no row applies.
    pub fn routine(&self, mut compiler: Compiler, head: Term, missing: Expr) -> Routine {
        let rows = &self.rows[&head];
        let arity = rows[0].patterns.len() as u32;
        compiler.take_slots(arity as usize);
        let body = rows.iter().rev().fold(missing, |rest, row| match row.compile(&mut compiler) {
            Some((applies, value)) => Expr::when(applies, value, rest),
            None => Expr::CannotTell,
        });
        Routine { arity, slots: compiler.slots, body }
    }
}
