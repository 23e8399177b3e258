//! A theory's symbols by what they are, for a network that has no row of its own for any.

use peano_kernel::{Env, Term};
use peano_syntax::{Declaration, Role, Telescope};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::features::FIRST_ABSENT;
use super::tokens::Tokeniser;
use super::vocabulary::{FIRST_SYMBOL, Token, VARIABLES, Vocabulary};
use crate::theory::{Calculus, is_induction};

/// Each trait of a symbol owns this many rows. Checkpoints depend on them, and on their order.
const TRAIT_VALUES: usize = 16;
const TRAITS: usize = 6;
/// Of a symbol's type, its result and its first inputs are read.
const SORTS: usize = 4;
/// Larger axioms are not read, in kernel nodes; nor any once there are so many tokens.
const MAX_AXIOM_SIZE: u32 = 300;
const MAX_TOKENS: usize = 8192;

#[derive(Clone, Copy)]
enum Kind {
    OpaqueSort,
    Datatype,
    Constructor,
    Plain,
    Recursive,
    Test,
    Equality,
    Arithmetic,
    Predicate,
    Opaque,
}

/// What a production of the conjectures' grammar makes.
pub struct Produced {
    /// Whether it applies a constant, implies, quantifies or abstracts, from 0 to 3.
    pub former: usize,
    pub head: Option<Term>,
    /// That of its variable, or of its first part.
    pub sort: Option<Term>,
}

/// A symbol is named by one more than its place among the theory's constants, and none by 0.
#[derive(Serialize)]
pub struct Symbols {
    /// Where the rows start that depend on the theory: those of tokens, and those of traits.
    first_production: usize,
    first_absent: usize,
    /// From this row on, each token that a move's argument can have at its head has traits.
    first_symbol: usize,
    trait_rows: usize,
    traits: Vec<[usize; TRAITS]>,
    sorts: Vec<[usize; SORTS]>,
    /// The former, the head and the sort of each.
    productions: Vec<[usize; 3]>,
    /// The equations and the axioms without a role, end to end, and the symbol that each defines.
    tokens: Vec<Token>,
    lengths: Vec<usize>,
    defines: Vec<usize>,
}

pub fn describe_symbols(
    calculus: &Calculus,
    vocabulary: &Vocabulary,
    productions: &[Produced],
) -> Symbols {
    let (signature, env) = (calculus.signature(), &mut calculus.workspace());
    let constants: Vec<_> = signature.declarations().iter().filter(|it| !it.is_proof).collect();
    let numbers: FxHashMap<Term, usize> = constants.iter().map(|it| it.constant).zip(1..).collect();
    let number = |term: Option<Term>| term.and_then(|it| numbers.get(&it)).copied().unwrap_or(0);
    let mut symbols = Symbols {
        first_production: FIRST_SYMBOL + Vocabulary::choice(VARIABLES),
        first_absent: FIRST_ABSENT,
        first_symbol: FIRST_SYMBOL,
        trait_rows: TRAITS * TRAIT_VALUES,
        traits: Vec::new(),
        sorts: Vec::new(),
        productions: productions
            .iter()
            .map(|it| [it.former, number(it.head), number(it.sort)])
            .collect(),
        tokens: Vec::new(),
        lengths: Vec::new(),
        defines: Vec::new(),
    };
    for declared in constants {
        let telescope = Telescope::new(env, declared.ty);
        let inputs = telescope.inputs.iter().map(|input| input.ty.term);
        let types: Vec<Term> = [telescope.conclusion().term].into_iter().chain(inputs).collect();
        symbols.sorts.push(std::array::from_fn(|place| number(types.get(place).copied())));
        let values = traits(calculus, env, declared, &types);
        symbols
            .traits
            .push(std::array::from_fn(|n| n * TRAIT_VALUES + values[n].min(TRAIT_VALUES - 1)));
    }
    for (axiom, defined) in axioms(calculus, env) {
        if env.size(axiom) <= MAX_AXIOM_SIZE && symbols.tokens.len() < MAX_TOKENS {
            let tokens = Tokeniser::of_rule(calculus, vocabulary, env, axiom).tokens;
            symbols.lengths.push(tokens.len());
            symbols.tokens.extend(tokens);
            symbols.defines.push(number(defined));
        }
    }
    symbols
}

/// `types` are its result's and then its inputs'.
fn traits(
    calculus: &Calculus,
    env: &Env,
    declared: &Declaration,
    types: &[Term],
) -> [usize; TRAITS] {
    let (signature, constant) = (calculus.signature(), declared.constant);
    let (roles, (result, inputs)) = (signature.roles(env), (types[0], &types[1..]));
    let operations = signature.program().integers().map(|all| all.operations());
    let operation = operations.and_then(|all| all.iter().position(|&it| it == constant));
    let siblings = roles.constructor(constant).and_then(|it| roles.sort(it.sort));
    let place = siblings.and_then(|it| it.constructors.iter().position(|&it| it == constant));
    let kind = match roles.definition(constant) {
        _ if roles.sort(constant).is_some() => Kind::Datatype,
        _ if result == Env::TYPE => Kind::OpaqueSort,
        _ if operation.is_some() => Kind::Arithmetic,
        _ if place.is_some() => Kind::Constructor,
        _ if roles.test(constant).is_some() => Kind::Test,
        Some(defined) if defined.is_recursive => Kind::Recursive,
        Some(_) => Kind::Plain,
        _ if signature.equality().is_some_and(|it| it.eq == constant) => Kind::Equality,
        _ if result == Env::PROP => Kind::Predicate,
        _ => Kind::Opaque,
    };
    [
        kind as usize,
        inputs.len(),
        inputs.iter().filter(|&&input| input == result).count(),
        roles.definition(constant).map_or(0, |defined| defined.height as usize),
        // Only the values of a Boolean differ in nothing but their order.
        place.filter(|_| roles.opposite(constant).is_some()).map_or(0, |place| place + 1),
        operation.map_or(0, |place| place + 1),
    ]
}

/// Each with the function that it defines. The laws of datatypes and integers go without saying.
fn axioms(calculus: &Calculus, env: &mut Env) -> Vec<(Term, Option<Term>)> {
    let (signature, mut axioms) = (calculus.signature(), Vec::new());
    let roles = signature.roles(env);
    let mut defines = FxHashMap::default();
    for function in signature.declarations().iter().map(|it| it.constant) {
        let equations = roles.definition(function).into_iter().flat_map(|it| &it.equations);
        defines.extend(equations.map(|equation| (equation.proof, function)));
    }
    let with_role: FxHashSet<Term> = roles.rules().iter().copied().collect();
    let integers = signature.program().integers().map_or(0..0, |all| all.declarations.clone());
    for (place, rule) in signature.declarations().iter().enumerate() {
        let (defined, telescope) =
            (defines.get(&rule.constant).copied(), Telescope::new(env, rule.ty));
        let is_told = defined.is_some()
            || !(with_role.contains(&rule.constant) || is_induction(env, &telescope));
        if rule.is_proof && rule.role == Role::Assumed && !integers.contains(&place) && is_told {
            axioms.push((rule.ty, defined));
        }
    }
    axioms
}

#[cfg(test)]
mod tests {
    use crate::fixture::{NAT, ZERO_ADD, engine, with_lemmas};

    fn described(engine: &crate::Engine) -> String {
        serde_json::to_string(&engine.describe_symbols()).unwrap()
    }

    #[test]
    fn neither_names_nor_lemmas_are_told() {
        let plain = described(&engine(NAT));
        assert_eq!(plain, described(&engine(&NAT.replace("nat", "count").replace('+', "join"))));
        assert_eq!(plain, described(&with_lemmas(NAT, &[ZERO_ADD])));
    }

    #[test]
    fn a_function_has_its_sorts_and_its_equations() {
        let symbols = engine(NAT).describe_symbols();
        // The constants are =, nat, z, s and +.
        assert_eq!((symbols.sorts[4], &symbols.defines[..]), ([2, 2, 2, 0], &[5, 5][..]));
        assert_eq!(symbols.traits[4], [4, 16 + 2, 32 + 2, 48 + 1, 64, 80]);
        assert_eq!(symbols.productions[2], [0, 5, 2]);
    }
}
