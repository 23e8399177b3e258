//! The sorts of a theory and the ways to build a term of each, read off its signature.

use peano_kernel::{Env, Node, Term};
use peano_syntax::{Body, CaseTree, Function, Role, Signature, Telescope, Terms};
use rustc_hash::FxHashSet;

use crate::encode::{Produced, VARIABLES};
use crate::theory::is_induction;

/// An index into [`Grammar::sorts`].
pub type SortId = usize;
pub const PROP: SortId = 0;

/// More than any statement needs; marks a sort of which no term can be built.
const IMPOSSIBLE: usize = 1 << 20;
/// The most instances of one polymorphic constant.
const MAX_INSTANCES: usize = 64;
/// The lowest odds of a hypothesis. A program gets them, whatever rules its datatypes bring.
const FEWEST_HYPOTHESES: f32 = 0.35;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Former {
    /// A constant, already applied to its type arguments.
    Apply(Term),
    Implies,
    Forall(SortId),
    /// A function from this sort.
    Lambda(SortId),
}

#[derive(Clone, Debug)]
pub struct Production {
    pub former: Former,
    pub parts: Vec<SortId>,
    pub result: SortId,
    /// A program has it, and its laws are seldom about it.
    pub is_incidental: bool,
}

/// Choices are numbered with the variables first, then the productions.
#[derive(Clone)]
pub struct Grammar {
    pub sorts: Vec<Term>,
    pub productions: Vec<Production>,
    /// For each sort, whether statements quantify over it.
    pub has_variables: Vec<bool>,
    /// For each sort, the fewest choices that make a term of it.
    pub cost: Vec<usize>,
    /// Of a first hypothesis in a conjecture.
    pub hypothesis_odds: f32,
}

impl Grammar {
    pub fn new(env: &mut Env, signature: &Signature) -> Self {
        let mut grammar = Grammar {
            sorts: vec![Env::PROP],
            productions: Vec::new(),
            has_variables: Vec::new(),
            cost: Vec::new(),
            hypothesis_odds: hypothesis_odds(env, signature),
        };
        let constants: Vec<_> = signature.declarations().iter().filter(|d| !d.is_proof).collect();
        for declaration in &constants {
            if declaration.ty == Env::TYPE
                && let Ok(sort) = env.normalise(declaration.constant)
            {
                grammar.sort(sort);
            }
            grammar.add_constant(env, declaration.constant);
        }
        let is_function = |env: &Env, sort: Term| matches!(env.node(sort), Node::Pi(..));
        let mut data: Vec<Term> = grammar.sorts[1..].to_vec();
        data.retain(|&sort| !is_function(env, sort));
        let type_arguments = if data.is_empty() { vec![Env::PROP] } else { data };
        for declaration in &constants {
            let is_equality = signature.equality().is_some_and(|e| e.eq == declaration.constant);
            let mut sorts = type_arguments.clone();
            sorts.retain(|&sort| !is_equality || signature.has_equality_on(sort));
            for instance in type_instances(env, declaration.constant, &sorts) {
                grammar.add_constant(env, instance);
            }
        }

        let mut next = 0;
        while let Some(&sort) = grammar.sorts.get(next) {
            if let Node::Pi(domain, body) = env.node(sort)
                && env.loose(body) == 0
            {
                let (domain, body) = (grammar.sort(domain), grammar.sort(body));
                grammar.add(Former::Lambda(domain), vec![body], next);
                for declaration in constants.iter().filter(|declaration| declaration.ty == sort) {
                    grammar.add(Former::Apply(declaration.constant), Vec::new(), next);
                }
            }
            next += 1;
        }

        // Propositions get variables where connectives can use them, or nothing else can be said.
        let has_connectives = grammar.productions.iter().any(|production| {
            matches!(production.former, Former::Apply(_)) && production.parts.contains(&PROP)
        });
        // The laws of a program's higher-order functions hold for all functions.
        let is_program = !signature.program().datatypes().is_empty();
        grammar.has_variables =
            grammar.sorts.iter().map(|&sort| is_program || !is_function(env, sort)).collect();
        if is_program {
            grammar.mark_incidentals(env, signature);
            grammar.hypothesis_odds = FEWEST_HYPOTHESES;
        }
        grammar.has_variables[PROP] = has_connectives;
        grammar.count_costs();
        if grammar.cost[PROP] >= IMPOSSIBLE {
            grammar.has_variables[PROP] = true;
            grammar.count_costs();
        }
        grammar.add(Former::Implies, vec![PROP, PROP], PROP);
        for sort in 0..grammar.sorts.len() {
            if grammar.has_variables[sort] {
                grammar.add(Former::Forall(sort), vec![PROP], PROP);
            }
        }
        grammar
    }

    /// Those that statements quantify over.
    pub fn variable_sorts(&self) -> Vec<Term> {
        let sorts = self.sorts.iter().zip(&self.has_variables);
        sorts.filter(|(_, has)| **has).map(|(&sort, _)| sort).collect()
    }

    /// Whether `term` has a part that is incidental to the program.
    pub fn has_incidentals(&self, env: &Env, term: Term) -> bool {
        self.productions.iter().filter(|it| it.is_incidental).any(|it| {
            env.any_part(term, |part| match it.former {
                Former::Apply(head) => part == head,
                _ => matches!(env.node(part), Node::Lam(..)),
            })
        })
    }

    pub fn produced(&self, env: &Env) -> Vec<Produced> {
        let describe = |production: &Production| {
            let (former, head, sort) = match production.former {
                Former::Apply(head) => (0, Some(env.head(head)), production.parts.first().copied()),
                Former::Implies => (1, None, None),
                Former::Forall(sort) => (2, None, Some(sort)),
                Former::Lambda(sort) => (3, None, Some(sort)),
            };
            Produced { former, head, sort: sort.map(|sort| self.sorts[sort]) }
        };
        self.productions.iter().map(describe).collect()
    }

    pub fn choices(&self) -> usize {
        VARIABLES + self.productions.len()
    }

    pub fn production(&self, choice: usize) -> Option<&Production> {
        self.productions.get(choice.checked_sub(VARIABLES)?)
    }

    pub fn cost_of(&self, production: &Production) -> usize {
        production.parts.iter().fold(1, |cost, &part| cost + self.cost[part])
    }

    fn sort(&mut self, ty: Term) -> SortId {
        self.sorts.iter().position(|&sort| sort == ty).unwrap_or_else(|| {
            self.sorts.push(ty);
            self.sorts.len() - 1
        })
    }

    fn add(&mut self, former: Former, parts: Vec<SortId>, result: SortId) {
        self.productions.push(Production { former, parts, result, is_incidental: false });
    }

    /// Adds `head` if it is a simply typed function of values, or a value itself.
    fn add_constant(&mut self, env: &mut Env, head: Term) {
        let Ok(ty) = env.infer(head) else { return };
        let telescope = Telescope::new(env, ty);
        let inputs = telescope.inputs.iter().map(|input| input.ty.term);
        let types: Vec<Term> = inputs.chain([telescope.conclusion().term]).collect();
        if types.iter().all(|&ty| env.loose(ty) == 0 && env.infer(ty) == Ok(Env::TYPE)) {
            let mut parts: Vec<SortId> = types.into_iter().map(|ty| self.sort(ty)).collect();
            let result = parts.pop().expect("the conclusion is among the types");
            self.add(Former::Apply(head), parts, result);
        }
    }

    /// Lambdas, selectors, the digits of numerals, and what no rule but the laws of the integers
    /// speaks of: an operation that the program never uses, or the witness that a sort has a member.
    fn mark_incidentals(&mut self, env: &Env, signature: &Signature) {
        let (program, mut mentioned) = (signature.program(), FxHashSet::default());
        let integers = program.integers();
        for (place, rule) in signature.declarations().iter().enumerate() {
            if rule.is_proof && integers.is_none_or(|all| !all.declarations.contains(&place)) {
                env.any_part(rule.ty, |part| {
                    mentioned.extend(matches!(env.node(part), Node::Const(_)).then_some(part));
                    false
                });
            }
        }
        for production in &mut self.productions {
            production.is_incidental = match production.former {
                Former::Apply(head) => {
                    !mentioned.contains(&env.head(head))
                        || program.function(head).is_some_and(is_selector)
                        || integers.is_some_and(|all| all.bits.contains(&head))
                }
                former => matches!(former, Former::Lambda(_)),
            };
        }
        // An equation between values that no function computes is about constructors alone.
        let is_call = |it: &&Production| {
            let is_made = |head| program.constructor(head).is_some();
            matches!(it.former, Former::Apply(head) if !is_made(head))
                && !(it.is_incidental || it.parts.is_empty() || it.result == PROP)
        };
        let computed: Vec<SortId> =
            self.productions.iter().filter(is_call).map(|it| it.result).collect();
        for production in self.productions.iter_mut().filter(|_| !computed.is_empty()) {
            production.is_incidental |= matches!(production.former, Former::Apply(head)
                if signature.equality().is_some_and(|it| it.eq == env.head(head))
                    && !computed.contains(&production.parts[0]));
        }
    }

    fn count_costs(&mut self) {
        self.cost =
            self.has_variables.iter().map(|&has| if has { 1 } else { IMPOSSIBLE }).collect();
        while let Some(cheaper) =
            self.productions.iter().find(|p| self.cost_of(p) < self.cost[p.result])
        {
            self.cost[cheaper.result] = self.cost_of(cheaper);
        }
    }
}

/// Its one branch gives a field of its argument.
fn is_selector(function: &Function) -> bool {
    let Body::Cases(CaseTree::Split { arms, .. }) = &function.body else { return false };
    function.rules.len() == 1
        && arms
            .iter()
            .any(|arm| matches!(arm.tree, CaseTree::Leaf(value) if arm.fields.contains(&value)))
}

/// Conjectures have hypotheses about as often as the axioms do. Within bounds, since equations have
/// conditional consequences, and a random statement of many hypotheses seldom needs them all.
fn hypothesis_odds(env: &mut Env, signature: &Signature) -> f32 {
    let axioms = signature.declarations().iter().filter(|d| d.is_proof && d.role == Role::Assumed);
    let (mut count, mut hypotheses) = (0, 0);
    for axiom in axioms {
        let telescope = Telescope::new(env, axiom.ty);
        if !is_induction(env, &telescope) {
            count += 1;
            hypotheses += telescope.inputs.iter().filter(|input| input.is_premise).count();
        }
    }
    (hypotheses as f32 / count.max(1) as f32).clamp(FEWEST_HYPOTHESES, 1.2)
}

/// `head` applied to `sorts` in all ways, for as long as it takes a type. None if it takes none.
fn type_instances(env: &mut Env, head: Term, sorts: &[Term]) -> Vec<Term> {
    let mut instances = vec![head];
    while let Some(Ok(ty)) = instances.first().map(|&first| env.infer(first))
        && matches!(env.node(ty), Node::Pi(Env::TYPE, body) if env.has_bound(body, 0))
    {
        let pairs =
            instances.iter().flat_map(|&instance| sorts.iter().map(move |&sort| (instance, sort)));
        instances =
            pairs.take(MAX_INSTANCES).map(|(instance, sort)| env.app(instance, sort)).collect();
    }
    instances.retain(|&instance| instance != head);
    instances
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{GROUPS, LISTS, LOGIC, NAT, WEATHER, engine};

    #[test]
    fn variables_are_of_the_sorts_that_something_can_be_said_of() {
        let sorts = |theory| {
            let engine = engine(theory);
            let show = |sort| engine.calculus.show(&engine.calculus.env, sort);
            engine.grammar.variable_sorts().into_iter().map(show).collect::<Vec<_>>()
        };
        assert_eq!(sorts(LISTS), ["item", "list"]);
        assert_eq!(sorts(LOGIC), ["prop"]);
        assert!(sorts(WEATHER).is_empty());
    }

    #[test]
    fn a_program_is_conjectured_about_through_its_own_functions() {
        let engine = engine(
            "data bool { false. true. } integers. item : type. some_item : item.
            data list { nil. cons (head : item) list. }
            function total : [[item -> int] -> list -> int] {
                (total 'f nil) = 0. (total 'f (cons 'x 'xs)) = (+ ('f 'x) (total 'f 'xs)). }",
        );
        let show = |term| engine.calculus.show(&engine.calculus.env, term);
        let usual = engine.grammar.productions.iter().filter_map(|it| match it.former {
            Former::Apply(head) if !it.is_incidental && it.result != PROP => Some(show(head)),
            _ => None,
        });
        assert_eq!(usual.collect::<Vec<_>>(), ["false", "true", "0", "+", "nil", "cons", "total"]);
        let equated = engine.grammar.productions.iter().filter_map(|it| match it.former {
            Former::Apply(_) if !it.is_incidental && it.result == PROP => Some(it.parts[0]),
            _ => None,
        });
        assert_eq!(
            equated.map(|sort| show(engine.grammar.sorts[sort])).collect::<Vec<_>>(),
            ["int"]
        );
        assert!(engine.grammar.variable_sorts().into_iter().any(|it| show(it) == "[item -> int]"));
    }

    #[test]
    fn the_cheapest_statement_of_arithmetic_is_an_equation_of_two_leaves() {
        let grammar = engine(NAT).grammar;
        // z, s, +, =, an implication and a quantifier.
        assert_eq!((grammar.cost[PROP], grammar.choices()), (3, VARIABLES + 6));
    }

    #[test]
    fn the_odds_of_a_hypothesis_follow_the_axioms_within_bounds() {
        let odds = |theory: &str| engine(theory).grammar.hypothesis_odds;
        assert_eq!([NAT, GROUPS, WEATHER, LOGIC].map(odds), [0.35, 0.35, 1.0, 1.2]);
        assert_eq!(odds(&format!("{WEATHER} shines : sun. rains : rain.")), 0.5);
    }
}
