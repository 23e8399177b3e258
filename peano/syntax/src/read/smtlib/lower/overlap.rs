//! Whether two branches can stand in one definition.

use rustc_hash::FxHashMap;

use super::program::Branch;
use crate::read::smtlib::problem::{Term, Variable};

/// Either a pattern or a guard keeps them apart, or they agree where both apply.
pub fn are_compatible(one: &Branch, other: &Branch) -> bool {
    let mut values = FxHashMap::default();
    if !one.patterns.iter().zip(&other.patterns).all(|(a, b)| unify(a, b, &mut values)) {
        return true;
    }
    for ((a, a_pattern), (b, b_pattern)) in one.guards.iter().zip(&other.guards) {
        if a.substitute(&values) != b.substitute(&values) {
            return false;
        }
        if !unify(a_pattern, b_pattern, &mut values) {
            return true;
        }
    }
    one.guards.len() == other.guards.len()
        && one.result.substitute(&values) == other.result.substitute(&values)
}

/// For patterns in which no variable stands twice, so that none is ever given two values.
fn unify(one: &Term, other: &Term, values: &mut FxHashMap<Variable, Term>) -> bool {
    let (variable, value) = match (one.variable(), other.variable()) {
        (Some(variable), _) => (variable, other),
        (_, Some(variable)) => (variable, one),
        _ => {
            let mut fields = one.parts.iter().zip(&other.parts);
            return one.head == other.head && fields.all(|(a, b)| unify(a, b, values));
        }
    };
    values.insert(variable, value.clone());
    true
}
