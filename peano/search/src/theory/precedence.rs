//! Which symbols the term order takes for the simpler, read off the axioms.
//!
//! A symbol ranks above those that its equations rewrite it to. Otherwise a rare symbol ranks above
//! a common one, as in E's scheme `invfreq`, and then one of more arguments above one of fewer. The
//! order of declaration only tells apart what none of these do.

use std::cmp::Reverse;

use peano_kernel::{Env, Node, Term};
use peano_syntax::{Equation, Role, Signature, Telescope, Terms};
use rustc_hash::FxHashMap;

/// The rank of each constant, by its number.
#[derive(Clone, Default)]
pub struct Precedence(Vec<u32>);

#[derive(Default)]
struct Statistics {
    uses: u32,
    arity: usize,
    /// Those on the right of the equations that have it at the head of their left.
    defined_by: Vec<u32>,
}

impl Precedence {
    /// It depends on no choice of premises and on no theorem, as a network's weights do not.
    pub fn new(env: &mut Env, signature: &Signature) -> Self {
        let mut symbols: FxHashMap<u32, Statistics> = FxHashMap::default();
        for declared in signature.declarations().iter().filter(|d| d.role == Role::Assumed) {
            let telescope = Telescope::new(env, declared.ty);
            if !declared.is_proof {
                for number in constants(env, declared.constant) {
                    symbols.entry(number).or_default().arity = telescope.inputs.len();
                }
                continue;
            }
            for number in constants(env, declared.ty) {
                symbols.entry(number).or_default().uses += 1;
            }
            let conclusion = telescope.conclusion().term;
            if let Some(sides) = signature.equality().and_then(|e| Equation::of(env, e, conclusion))
                && let Node::Const(head) = env.node(env.head(sides.left))
            {
                symbols.entry(head).or_default().defined_by.extend(constants(env, sides.right));
            }
        }
        let mut ranks = vec![None; symbols.keys().max().map_or(0, |&last| last as usize + 1)];
        rank_all(&symbols, symbols.keys().copied().collect(), &mut ranks, &mut 0);
        Precedence(ranks.into_iter().map(Option::unwrap_or_default).collect())
    }

    pub fn rank(&self, constant: u32) -> u32 {
        self.0.get(constant as usize).copied().unwrap_or(constant)
    }
}

/// Gives each of `numbers` the `next` rank, after those that define it. That cuts any cycle.
fn rank_all(
    symbols: &FxHashMap<u32, Statistics>,
    mut numbers: Vec<u32>,
    ranks: &mut [Option<u32>],
    next: &mut u32,
) {
    numbers.sort_by_key(|number| (Reverse(symbols[number].uses), symbols[number].arity, *number));
    for number in numbers {
        if ranks[number as usize].is_none() {
            ranks[number as usize] = Some(0);
            rank_all(symbols, symbols[&number].defined_by.clone(), ranks, next);
            ranks[number as usize] = Some(*next);
            *next += 1;
        }
    }
}

/// The number of each occurrence of a constant.
fn constants(env: &Env, term: Term) -> Vec<u32> {
    let (mut found, mut waiting) = (Vec::new(), vec![term]);
    while let Some(part) = waiting.pop() {
        match env.node(part) {
            Node::Const(number) => found.push(number),
            Node::App(a, b) | Node::Lam(a, b) | Node::Pi(a, b) => waiting.extend([a, b]),
            _ => {}
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use std::cmp::Ordering::{self, Greater};

    use crate::fixture::{GROUPS, LISTS, NAT_MUL, engine};

    fn lowest_first<'a>(theory: &str, names: &[&'a str]) -> Vec<&'a str> {
        let (calculus, mut names) = (engine(theory).calculus, names.to_vec());
        names.sort_by_key(|name| {
            let constant = calculus.signature().get(name).unwrap().constant;
            calculus.precedence.rank(super::constants(&calculus.env, constant)[0])
        });
        names
    }

    /// Of each equation among the axioms.
    fn orders(theory: &str) -> Vec<Option<Ordering>> {
        let calculus = engine(theory).calculus;
        calculus.rules.iter().filter_map(|rule| Some(rule.directions.as_ref()?[0].order)).collect()
    }

    #[test]
    fn neither_names_nor_the_order_of_declarations_matter() {
        let reordered = "= : [('t : type) -> 't -> 't -> prop]. n : type.
            a : [n -> n -> n]. b : [n -> n -> n]. c : [n -> n]. d : n.
            e1 : (= (a 'x (c 'y)) (b 'x (a 'x 'y))). e2 : (= (a 'x d) d).
            e3 : (= (b 'x (c 'y)) (c (b 'x 'y))). e4 : (= (b 'x d) 'x).
            e5 : [('p : [n -> prop]) -> ('p d) -> [('x : n) -> ('p 'x) -> ('p (c 'x))]
                -> [('x : n) -> ('p 'x)]].";
        assert_eq!(lowest_first(NAT_MUL, &["*", "+", "s"]), ["s", "+", "*"]);
        assert_eq!(lowest_first(reordered, &["a", "b", "c"]), ["c", "b", "a"]);
        assert_eq!(orders(reordered), [Some(Greater); 4]);
    }

    #[test]
    fn defining_equations_point_from_left_to_right() {
        assert_eq!(orders(NAT_MUL), [Some(Greater); 4]);
        assert_eq!(orders(LISTS), [Some(Greater); 6]);
        assert_eq!(orders(GROUPS), [Some(Greater), None, Some(Greater), Some(Greater)]);
    }
}
