//! Making first-order rules of those about connectives and quantifiers.
//!
//! `[(and 'A 'B) -> 'A]` is instantiated with each conjunction that the problem states, and a rule
//! about one arbitrary proposition, such as the excluded middle, with each predicate.

use peano_kernel::{Env, Node, Term};
use peano_syntax::Terms;
use rustc_hash::FxHashSet;

use super::read::Opened;
use super::symbols::{FIRST_VARIABLE, is_predicate};

/// Of the premises, and again of each goal.
const MAX_INSTANCES: usize = 512;
/// The variables of a formula are numbered from here, and those of an instance above them.
const FIRST_BOUND: u32 = FIRST_VARIABLE + (1 << 16);

/// A rule with variables for propositions.
pub struct Schema {
    proof: Term,
    statement: Term,
    /// The connective that it is about, and which of its inputs each argument is.
    connective: Option<Term>,
    places: Vec<usize>,
}

pub struct Instance {
    pub proof: Term,
    /// With a local for each variable of its formula, and for each input of the rule that is left.
    pub opened: Opened,
}

impl Schema {
    pub fn new(env: &mut Env, proof: Term, statement: Term) -> Option<Self> {
        let opened = Opened::new(env, statement, FIRST_VARIABLE);
        let result = opened.result(env);
        let is_schematic =
            |&it: &Term| Some(it) != result && is_predicate(env, env.type_of_local(it));
        let schematic: Vec<_> = opened.inputs.iter().copied().filter(is_schematic).collect();
        let place = |local: &Term| opened.inputs.iter().position(|input| input == local);
        let premises = opened.inputs.iter().map(|&input| env.type_of_local(input));
        let principal = premises.chain([opened.conclusion]).find_map(|formula| {
            let (head, parts) = env.spine(formula);
            let places = parts.iter().map(place).collect::<Option<Vec<_>>>()?;
            let is_about_all = schematic.iter().all(|variable| parts.contains(variable));
            (matches!(env.node(head), Node::Const(_)) && is_about_all).then_some((head, places))
        });
        let (connective, places) = match (principal, &schematic[..]) {
            (_, []) => return None,
            (Some((head, places)), _) => (Some(head), places),
            (None, [only]) if env.type_of_local(*only) == Env::PROP => (None, vec![place(only)?]),
            _ => return None,
        };
        Some(Schema { proof, statement, connective, places })
    }

    fn instance(&self, env: &mut Env, values: &[Term]) -> Option<Instance> {
        let mut inputs = Vec::new();
        values.iter().for_each(|&value| env.collect_locals(value, &mut inputs));
        inputs.retain(|&local| env.locals(local) > FIRST_VARIABLE);
        let (mut rest, mut place) = (self.statement, 0);
        // A value that is an implication adds no inputs to those of the rule.
        for _ in 0..Opened::new(env, self.statement, FIRST_VARIABLE).inputs.len() {
            let Node::Pi(domain, body) = env.node(rest) else { break };
            let value = match self.places.iter().position(|&it| it == place) {
                Some(number) => *values.get(number)?,
                None => {
                    let domain = env.normalise(domain).ok()?;
                    inputs.push(env.local(2 * FIRST_BOUND + place as u32, domain));
                    inputs[inputs.len() - 1]
                }
            };
            (rest, place) = (env.instantiate(body, value), place + 1);
        }
        let opened = Opened { inputs, conclusion: env.normalise(rest).ok()? };
        let statement = opened.statement(env);
        env.is_proposition(statement).then_some(Instance { proof: self.proof, opened })
    }
}

/// The instances that bear on `claims`, but for those whose statements are `seen`.
pub fn instances(
    env: &mut Env,
    schemas: &[Schema],
    claims: &[Term],
    seen: &mut FxHashSet<Term>,
) -> Vec<Instance> {
    let (mut formulas, mut found) = (Vec::new(), Vec::new());
    if !schemas.is_empty() {
        claims.iter().for_each(|&claim| collect(env, claim, FIRST_BOUND, &mut formulas));
    }
    let mut next = 0;
    while next < formulas.len() && found.len() < MAX_INSTANCES {
        let (head, parts) = env.spine(formulas[next]);
        next += 1;
        for schema in schemas {
            let values = match schema.connective {
                Some(connective) => (connective == head).then(|| parts.to_vec()),
                None => general_atom(env, head).map(|atom| vec![atom]),
            };
            let Some(instance) = values.and_then(|it| schema.instance(env, &it)) else { continue };
            let statement = instance.opened.statement(env);
            if seen.insert(statement) {
                if schema.connective.is_none() {
                    collect(env, statement, FIRST_BOUND, &mut formulas);
                }
                found.push(instance);
            }
        }
    }
    found
}

/// Adds the formulas within `term` that are no implications, with locals for their bound variables.
fn collect(env: &mut Env, term: Term, number: u32, formulas: &mut Vec<Term>) {
    if let Node::Pi(domain, body) | Node::Lam(domain, body) = env.node(term) {
        let local = env.local(number, domain);
        let body = env.instantiate(body, local);
        collect(env, domain, number, formulas);
        collect(env, body, number + 1, formulas);
    } else if env.is_proposition(term) && !formulas.contains(&term) {
        formulas.push(term);
        env.spine(term).1.into_iter().for_each(|part| collect(env, part, number, formulas));
    }
}

/// A first-order predicate applied to variables.
fn general_atom(env: &mut Env, predicate: Term) -> Option<Term> {
    let ty = env.infer(predicate).ok().filter(|_| env.locals(predicate) <= FIRST_VARIABLE)?;
    let inputs = Opened::new(env, ty, FIRST_BOUND).inputs;
    let is_value = |&input: &Term| {
        let ty = env.type_of_local(input);
        ty != Env::TYPE && !is_predicate(env, ty)
    };
    inputs.iter().all(is_value).then(|| env.apps(predicate, &inputs))
}
