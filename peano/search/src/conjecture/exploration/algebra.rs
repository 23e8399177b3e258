//! The laws of algebra, tried before all others. Once an operation is known to commute, ordered
//! rewriting would hide its associativity, and most later laws are redundant only given both.

use peano_kernel::{Env, Term};

use super::symbols::Symbol;

/// So many operations of one sort are tried for distributing over each other.
const MAX_PAIRED: usize = 6;

/// The two sides of each law that the binary operations among `symbols` might satisfy.
pub fn candidates(env: &mut Env, symbols: &[Symbol]) -> Vec<(Term, Term)> {
    let operations: Vec<&Symbol> =
        symbols.iter().filter(|it| it.inputs == [it.result; 2] && !it.is_connective).collect();
    let mut found = Vec::new();
    for (place, &&Symbol { head: f, result, .. }) in operations.iter().enumerate() {
        let [a, b, c] = [1, 2, 3].map(|number| env.local(number, result));
        let mut of = |operation, left, right| env.apps(operation, &[left, right]);
        let (ab, ba, ac, bc) = (of(f, a, b), of(f, b, a), of(f, a, c), of(f, b, c));
        found.extend([(of(f, ab, c), of(f, a, bc)), (ab, ba), (of(f, a, bc), of(f, b, ac))]);
        let earlier = operations[..place].iter().filter(|other| other.result == result);
        for &&Symbol { head: g, .. } in earlier.take(MAX_PAIRED) {
            let (a_with_b, b_with_c) = (of(g, a, b), of(g, b, c));
            found
                .extend([(of(f, a_with_b, c), of(g, ac, bc)), (of(f, a, b_with_c), of(g, ab, ac))]);
        }
    }
    found
}
