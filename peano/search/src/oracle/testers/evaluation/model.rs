//! The term model of a theory, with its functions compiled. What they leave open is chosen anew for
//! each case.

use peano_kernel::{Env, Term};
use peano_syntax::{Body, Clause, Function, Integers, Role, Signature, Termination};
use rustc_hash::FxHashMap;

use super::code::{Choice, Expr, FALSE, Operation, Routine, TRUTH, Ty};
use super::compile::{Compiler, Language, Meaning};
use super::reach::Dependencies;
use super::rows::Definitions;
use super::sorts::Sorts;
use crate::theory::Calculus;

/// The members of an opaque sort. They are fewer if axioms may have to be checked on all of them.
const ELEMENTS: usize = 6;
const ELEMENTS_UNDER_AXIOMS: usize = 3;

pub struct Model {
    pub env: Env,
    pub language: Language,
    pub routines: Vec<Routine>,
    /// For each routine, its result's type if it is recursive.
    pub recursive_results: Vec<Option<Ty>>,
    pub dependencies: Dependencies,
    /// The axioms that it does not satisfy by the way it is built.
    pub premises: Vec<Term>,
    /// A function that axioms define may have no solution.
    pub may_not_exist: bool,
}

impl Model {
    pub fn new(calculus: &Calculus) -> Option<Self> {
        let (env, signature) = (calculus.workspace(), calculus.signature());
        let functions = signature.program().functions();
        let axioms = written_axioms(&env, signature);
        let elements = if axioms.is_empty() { ELEMENTS } else { ELEMENTS_UNDER_AXIOMS };
        let sorts = Sorts::new(&env, signature, elements)?;
        let meanings = meanings(&env, signature, &sorts);
        let types = signature.declarations().iter();
        let types = types.filter_map(|it| Some((it.constant, sorts.ty(&env, it.ty)?))).collect();
        let equality = signature.equality().map(|equality| equality.eq);
        let mut language = Language { sorts, meanings, types, equality };

        let mut dependencies = Dependencies::new(&env, signature);
        let definitions =
            Definitions::new((&env, signature), &language, &axioms, &mut dependencies);
        for (number, &head) in (functions.len() as u32..).zip(&definitions.heads) {
            let arity = language.types[&head].arity.into();
            language.meanings.insert(head, Meaning::Routine { number, arity });
        }

        let (mut routines, mut recursive_results) = (Vec::new(), Vec::new());
        let missing =
            |head, ty, arity| Expr::Open(head, ty).applied((0..arity).map(Expr::Variable));
        for function in functions {
            let (head, arity) = (function.constant, function.parameters.len() as u32);
            let missing =
                language.types.get(&head).map_or(Expr::CannotTell, |&ty| missing(head, ty, arity));
            let mut compiler = Compiler::new(&language, &env, &function.parameters);
            let body = body(&mut compiler, function, &missing).unwrap_or(Expr::CannotTell);
            routines.push(Routine { arity, slots: compiler.slots, body });
            let is_recursive =
                function.induction.is_some() || function.termination == Termination::Assumed;
            recursive_results.push(compiler.ty(function.result).filter(|_| is_recursive));
        }
        for &head in &definitions.heads {
            let ty = language.types[&head];
            let missing = match ty.sort {
                TRUTH => Expr::Relying(Choice::Symbol(head), Box::new(Expr::constant(FALSE))),
                _ => missing(head, ty, ty.arity.into()),
            };
            routines.push(definitions.routine(Compiler::new(&language, &env, &[]), head, missing));
            recursive_results
                .push(definitions.recursive.contains(&head).then_some(Ty::of(ty.sort)));
        }

        let premises = axioms.iter().filter(|axiom| !definitions.satisfied.contains(&axiom.proof));
        let premises = premises.filter_map(|axiom| signature.declaration_of(axiom.proof));
        let (premises, may_not_exist) =
            (premises.map(|it| it.ty).collect(), definitions.may_not_terminate);
        Some(Model {
            env,
            language,
            routines,
            recursive_results,
            dependencies,
            premises,
            may_not_exist,
        })
    }
}

/// All but those that hold of constructor terms, and of integers, and of a function that follows
/// its tree of cases.
fn written_axioms(env: &Env, signature: &Signature) -> Vec<Clause> {
    let (program, roles) = (signature.program(), signature.roles(env));
    let mut is_known = vec![false; signature.declarations().len()];
    let ranges = program.datatypes().iter().map(|datatype| &datatype.declarations);
    let ranges = ranges.chain(program.functions().iter().map(|function| &function.declarations));
    for range in ranges.chain(program.integers().map(|integers| &integers.declarations)) {
        is_known[range.clone()].fill(true);
    }
    let mut note =
        |rule: Term, holds| signature.place_of(rule).map(|place| is_known[place] = holds);
    for function in program.functions().iter().filter(|function| function.has_conflict) {
        function.rules.iter().for_each(|&rule| _ = note(rule, false));
    }
    for sort in signature.declarations().iter().filter_map(|each| roles.sort(each.constant)) {
        note(sort.induction, true);
        let constructors = sort.constructors.iter().filter_map(|&each| roles.constructor(each));
        for law in constructors.flat_map(|constructor| constructor.injective.iter().flatten()) {
            note(law.proof, true);
        }
    }
    let axioms = signature.declarations().iter().zip(is_known);
    let axioms =
        axioms.filter(|(it, is_known)| it.role == Role::Assumed && it.is_proof && !is_known);
    axioms.map(|(axiom, _)| signature.clause(env, axiom.constant, axiom.ty)).collect()
}

/// Those that axioms define are as yet open.
fn meanings(env: &Env, signature: &Signature, sorts: &Sorts) -> FxHashMap<Term, Meaning> {
    let (program, roles, mut all) =
        (signature.program(), signature.roles(env), FxHashMap::default());
    for declared in signature.declarations().iter().filter(|each| each.role == Role::Assumed) {
        let absurd = roles.absurdity(declared.constant).filter(|_| declared.ty == Env::PROP);
        let meaning =
            absurd.map(|_| Meaning::Absurd).or(sorts.ty(env, declared.ty).map(Meaning::Open));
        all.extend(meaning.map(|meaning| (declared.constant, meaning)));
    }
    all.extend(sorts.constants().map(|(constant, id)| (constant, Meaning::Constructor(id))));
    for (number, function) in (0..).zip(program.functions()) {
        let arity = function.parameters.len() as u32;
        all.insert(function.constant, Meaning::Routine { number, arity });
    }
    if let Some(&Integers {
        zero,
        one,
        add,
        multiply,
        negate,
        bits,
        at_most,
        divide,
        modulo,
        answers,
        ..
    }) = program.integers()
        && let Some(&Meaning::Constructor(no)) = all.get(&answers[0])
    {
        all.extend([
            (zero, Meaning::Integer(0)),
            (one, Meaning::Integer(1)),
            (add, Meaning::Operation(Operation::Add)),
            (multiply, Meaning::Operation(Operation::Multiply)),
            (negate, Meaning::Linear(-1, 0)),
            (bits[0], Meaning::Linear(2, 0)),
            (bits[1], Meaning::Linear(2, 1)),
            (at_most, Meaning::Operation(Operation::AtMost(no))),
            (divide, Meaning::Operation(Operation::Divide(divide))),
            (modulo, Meaning::Operation(Operation::Modulo(modulo))),
        ]);
    }
    all
}

fn body(compiler: &mut Compiler, function: &Function, missing: &Expr) -> Option<Expr> {
    match &function.body {
        Body::Cases(tree) => Some(compiler.tree(tree, missing)),
        Body::Test { value, proposition } => {
            let Language { sorts, meanings, .. } = compiler.language;
            let Meaning::Constructor(yes) = *meanings.get(value)? else { return None };
            let mut both = sorts.sort(sorts.constructor(yes).sort).constructors.clone();
            let no = Expr::constant(both.find(|&other| other != yes)?);
            Some(Expr::when(compiler.term(*proposition)?, Expr::constant(yes), no))
        }
    }
}
