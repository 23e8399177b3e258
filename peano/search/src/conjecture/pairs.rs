//! Pairs of terms that agree in every test, as conjectures. This is QuickSpec's method, on the
//! subterms of sampled statements in place of all terms up to a size.

use peano_kernel::{Env, Node, Term};
use peano_syntax::{Equation, Terms, distinct_arguments};
use rustc_hash::{FxHashMap, FxHashSet};

use super::grammar::{Former, Grammar, PROP};
use crate::oracle::{Effort, Simplifier, TestResult, Testers};
use crate::theory::{Calculus, Claim};

/// Of each sort. Terms are taken in every naming by these, so that they can meet.
const VARIABLES: usize = 3;
const NAMINGS: [[usize; VARIABLES]; 6] =
    [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 0, 1], [1, 2, 0], [2, 1, 0]];
/// In kernel nodes, before scaling.
const MAX_TERM_SIZE: u32 = 23;
const MAX_TERMS: usize = 12_000;

/// Statements that relate subterms of `claims`, smallest first. Both sides are simplified, so none
/// follows by rewriting alone.
pub fn pairs(
    calculus: &Calculus,
    testers: &Testers,
    grammar: &Grammar,
    env: &mut Env,
    claims: &[Claim],
) -> Vec<Term> {
    let mut sorts = grammar.variable_sorts();
    let numbered = sorts.iter().flat_map(|&sort| [sort; VARIABLES]).zip(1..);
    let variables: Vec<Term> = numbered.map(|(sort, number)| env.local(number, sort)).collect();
    sorts.extend((!grammar.has_variables[PROP]).then_some(Env::PROP));
    let relations: Vec<_> = sorts
        .iter()
        .map(|&sort| reflexive_relations(calculus, testers, grammar, env, sort))
        .collect();

    let (mut first_of_value, mut statements, mut seen) =
        (FxHashMap::default(), Vec::new(), FxHashSet::default());
    for (number, term) in terms(calculus, env, claims, &sorts, &variables).into_iter().enumerate() {
        let Some(ty) = env.infer(term).ok().filter(|_| !grammar.has_incidentals(env, term)) else {
            continue;
        };
        let Some(sort) = sorts.iter().position(|&sort| sort == ty) else { continue };
        let Some(value) = testers.fingerprint(env, &variables, term, ty) else {
            continue;
        };
        let smallest = *first_of_value.entry(value).or_insert(term);
        let is_mirrored = |sides: Equation| {
            calculus.equality().and_then(|e| Equation::of(env, e, smallest)).is_some_and(|other| {
                other.left == other.right || (other.left, other.right) == (sides.right, sides.left)
            })
        };
        let sides = calculus.equality().and_then(|equality| Equation::of(env, equality, term));
        if smallest == term || sides.is_some_and(is_mirrored) || relations[sort].is_empty() {
            continue;
        }
        // But for equality, the relations and their two directions take turns.
        let relation = relations[sort][number / 2 % relations[sort].len()];
        let is_flipped = (calculus.equality().is_none() || ty == Env::PROP) && number % 2 == 1;
        let sides = if is_flipped { [smallest, term] } else { [term, smallest] };
        let goal = relate(env, relation, sides);
        let statement = Claim { hypotheses: Vec::new(), goal }.close(env);
        statements.extend(seen.insert(statement).then_some(statement));
    }
    statements.sort_by_key(|&statement| env.size(statement));
    statements
}

/// The simplified subterms of `claims` in all namings, smallest first.
fn terms(
    calculus: &Calculus,
    env: &mut Env,
    claims: &[Claim],
    sorts: &[Term],
    variables: &[Term],
) -> Vec<Term> {
    let max_size = calculus.scaled(MAX_TERM_SIZE);
    let mut subterms = distinct_arguments(env, claims.iter().flat_map(Claim::parts), usize::MAX);
    subterms.retain(|&term| env.size(term) <= max_size);
    subterms.sort_by_key(|&term| env.size(term));

    let mut simplifier = Simplifier::new(calculus, true);
    let (mut found, mut named, mut kept) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
    for term in subterms {
        if found.len() >= MAX_TERMS || !env.infer(term).is_ok_and(|ty| sorts.contains(&ty)) {
            continue;
        }
        for naming in NAMINGS {
            let Some(term) = rename(env, term, variables, naming) else { break };
            if !named.insert(term) {
                continue;
            }
            let simple = simplifier.simplify(env, term);
            found.extend((env.size(simple) <= max_size && kept.insert(simple)).then_some(simple));
        }
    }
    found.sort_by_key(|&term| env.size(term));
    found
}

fn rename(
    env: &mut Env,
    term: Term,
    variables: &[Term],
    naming: [usize; VARIABLES],
) -> Option<Term> {
    let mut own = Vec::new();
    env.collect_locals(term, &mut own);
    let sort = |local: &Term| env.type_of_local(*local);
    let new_name = |(place, local): (usize, &Term)| {
        let earlier = own[..place].iter().filter(|other| sort(other) == sort(local)).count();
        variables
            .iter()
            .filter(|other| sort(other) == sort(local))
            .nth(*naming.get(earlier)?)
            .copied()
    };
    let names: Vec<Term> = own.iter().enumerate().map(new_name).collect::<Option<_>>()?;
    Some(env.replace(term, &mut |env, part, _| match env.node(part) {
        Node::Local(..) => own.iter().position(|&local| local == part).map(|place| names[place]),
        _ => (env.locals(part) == 0).then_some(part),
    }))
}

/// Equality if there is one; otherwise whatever holds between each member of `sort` and itself.
fn reflexive_relations(
    calculus: &Calculus,
    testers: &Testers,
    grammar: &Grammar,
    env: &mut Env,
    sort: Term,
) -> Vec<Former> {
    let has_equality = sort != Env::PROP && calculus.signature().has_equality_on(sort);
    if let Some(equality) = calculus.equality().filter(|_| has_equality) {
        return vec![Former::Apply(env.app(equality.eq, sort))];
    }
    let member = env.local(1, sort);
    let binary = grammar.productions.iter().filter(|production| {
        production.result == PROP
            && production.parts.iter().map(|&part| grammar.sorts[part]).eq([sort; 2])
    });
    let is_reflexive = |former: &Former| {
        let goal = relate(env, *former, [member; 2]);
        let Ok(goal) = env.normalise(goal) else { return false };
        testers.test(env, &Claim { hypotheses: Vec::new(), goal }, Effort::Quick)
            == TestResult::Passed
    };
    binary.map(|production| production.former).filter(is_reflexive).collect()
}

fn relate(env: &mut Env, relation: Former, [left, right]: [Term; 2]) -> Term {
    match relation {
        Former::Apply(head) => env.apps(head, &[left, right]),
        _ => env.pi(left, right),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{ADD_COMM, BAGS, LOGIC, NAT, State, ZERO_ADD, engine, equates_bags};

    fn paired(theory: &str, statement: &str) -> Vec<String> {
        let mut state = State::new(theory, statement);
        let engine = state.engine.clone();
        let (calculus, env, claim) = state.parts();
        let statements = pairs(&calculus, &engine.testers, &engine.grammar, env, &[claim]);
        statements.into_iter().map(|statement| calculus.show(env, statement)).collect()
    }

    #[test]
    fn terms_that_agree_are_equated_unless_rewriting_joins_them() {
        let text = "[('a : nat) -> ('b : nat) -> (= (+ z 'a) (+ (+ 'a z) 'b))]";
        assert_eq!(paired(NAT, text), [ZERO_ADD, ADD_COMM]);
    }

    #[test]
    fn without_equality_a_reflexive_relation_takes_its_place() {
        let statements = paired(LOGIC, "[('A : prop) -> (not (not 'A))]");
        assert!(
            statements.contains(&"[('A : prop) -> (not (not 'A)) -> 'A]".into()),
            "{statements:?}"
        );
    }

    #[test]
    fn no_pair_equates_members_of_a_sort_without_equality() {
        let theory = format!(
            "{BAGS} same : [('p : [bag -> prop]) -> ('b : bag) -> ('p 'b) -> ('p (shake 'b))]."
        );
        let statements =
            paired(&theory, "[('a : bag) -> (= (count (add (shake 'a))) (count (add 'a)))]");
        assert!(!statements.iter().any(|text| equates_bags(&engine(BAGS), text)), "{statements:?}");
    }
}
