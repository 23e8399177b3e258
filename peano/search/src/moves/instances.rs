//! Filling in a rule's inputs from the facts and terms at hand.

use std::sync::Arc;

use peano_kernel::{Node, Term};
use peano_syntax::{Bindings, Pattern, distinct_arguments};

use super::expansion::Expansion;
use crate::theory::{Provenance, Rule};

/// How many partial instances of one rule are followed. Each open input multiplies them.
const MAX_INSTANCES: usize = 4096;
const MAX_AT_HAND: usize = 4096;
/// By the number of open parameters, if they are too many: how many terms each is tried with.
const WIDTHS: [usize; 7] = [0, 0, 12, 4, 2, 2, 1];

/// Replaces each of `partial` with the extensions that `extend` adds to its last argument.
pub fn refine<'r>(
    state: &mut Expansion,
    partial: Vec<Bindings<'r>>,
    mut extend: impl FnMut(&mut Expansion, Bindings<'r>, &mut Vec<Bindings<'r>>),
) -> Vec<Bindings<'r>> {
    let mut extended = Vec::new();
    for bindings in partial {
        if extended.len() >= MAX_INSTANCES || !state.spend(copy_work(&bindings)) {
            state.found.capped = true;
            break;
        }
        extend(state, bindings, &mut extended);
    }
    extended
}

fn copy_work(bindings: &Bindings) -> usize {
    2 + bindings.inputs().len() / 8
}

/// Of one match on a copy of the bindings. Most fail early.
fn match_work(state: &Expansion, bindings: &Bindings, pattern: Pattern) -> usize {
    copy_work(bindings) + state.env.size(pattern.term) as usize / 16
}

/// The work of filling `pattern` in. A function's value is copied into it, and others are shared.
pub fn fill_work(state: &Expansion, bindings: &Bindings, pattern: Pattern) -> usize {
    let env = &*state.env;
    if env.loose(pattern.term) == 0 {
        return 1;
    }
    let values = (0..pattern.scope).filter_map(|input| bindings.value(input));
    let functions = values.filter(|&value| matches!(env.node(value), Node::Lam(..)));
    functions.chain([pattern.term]).map(|term| env.size(term) as usize).sum()
}

/// Adds to `out` each way in which the input `premise` is known.
pub fn satisfy<'r>(
    state: &mut Expansion,
    mut bindings: Bindings<'r>,
    premise: usize,
    out: &mut Vec<Bindings<'r>>,
) {
    let pattern = bindings.inputs()[premise].ty;
    if !state.spend(fill_work(state, &bindings, pattern) + state.lookup_work()) {
        return;
    }
    if let Some(claim) = bindings.fill(state.env, pattern) {
        if let Some(proof) = state.known(claim) {
            bindings.set(premise, proof);
            out.push(bindings);
        }
        return;
    }
    if !state.spend(state.facts.len() * match_work(state, &bindings, pattern)) {
        return;
    }
    for &(claim, proof) in &state.facts {
        let mut matched = bindings.clone();
        if matched.matches(state.env, pattern, claim) {
            matched.set(premise, proof);
            out.push(matched);
        }
    }
}

pub fn satisfy_all<'r>(
    state: &mut Expansion,
    bindings: Bindings<'r>,
    premises: impl Iterator<Item = usize>,
) -> Vec<Bindings<'r>> {
    premises.fold(vec![bindings], |partial, premise| {
        refine(state, partial, |state, bindings, out| satisfy(state, bindings, premise, out))
    })
}

/// Each way in which `pattern` is one of `targets`.
pub fn matching_any<'r>(
    state: &mut Expansion,
    partial: Vec<Bindings<'r>>,
    pattern: Pattern,
    targets: &[Term],
) -> Vec<Bindings<'r>> {
    refine(state, partial, |state, bindings, out| {
        if !state.spend(targets.len() * match_work(state, &bindings, pattern)) {
            return;
        }
        for &target in targets {
            let mut matched = bindings.clone();
            if matched.matches(state.env, pattern, target) {
                out.push(matched);
            }
        }
    })
}

fn is_open(bindings: &Bindings, input: usize) -> bool {
    !bindings.inputs()[input].is_premise && bindings.value(input).is_none()
}

/// Whether so many are too many to try with every term at hand. A theory's rule is on offer in every
/// state, so it may leave fewer open than a hypothesis, which is this goal's own.
pub fn open_parameters_are_cut(rule: &Rule, count: usize) -> bool {
    count > if rule.provenance == Provenance::Hypothesis { 3 } else { 1 }
}

/// How many terms each open parameter may be tried with; `None` for all.
pub fn width(rule: &Rule, bindings: &Bindings, taken: usize) -> Option<usize> {
    let open = (0..taken).filter(|&input| is_open(bindings, input)).count();
    // A postponed match will fix one of them.
    let guessed = open.saturating_sub(bindings.has_postponed() as usize);
    open_parameters_are_cut(rule, guessed).then(|| WIDTHS[guessed.min(WIDTHS.len() - 1)])
}

/// Lets the open parameters among the first `taken` inputs range over the terms at hand, and then
/// over `further` ones, each with its type.
pub fn range<'r>(
    state: &mut Expansion,
    rule: &Rule,
    mut partial: Vec<Bindings<'r>>,
    taken: usize,
    further: &[(Term, Term)],
) -> Vec<Bindings<'r>> {
    let Some(inputs) = partial.first().map(Bindings::inputs) else { return partial };
    let is_settled = |it: &Bindings| !it.has_postponed() && !(0..taken).any(|n| is_open(it, n));
    if partial.iter().all(is_settled) {
        return partial;
    }
    let width = partial.iter().filter_map(|bindings| width(rule, bindings, taken)).min();
    let mut candidates = None;
    // A function that a postponed match will determine waits for the others.
    for functions_wait in [true, false] {
        for (input, declared) in inputs[..taken].iter().enumerate() {
            if !partial.iter().any(|bindings| is_open(bindings, input)) {
                continue;
            }
            let candidates =
                candidates.get_or_insert_with(|| self::candidates(state, further, width.is_some()));
            let is_function = matches!(state.env.node(declared.ty.term), Node::Pi(..));
            partial = refine(state, partial, |state, bindings, out| {
                let waits = functions_wait && is_function && bindings.has_postponed();
                match is_open(&bindings, input) && !waits {
                    true => choose(state, &bindings, input, (candidates, width), out),
                    false => out.push(bindings),
                }
            });
        }
        partial.retain_mut(|bindings| match bindings.has_postponed() {
            true => state.spend(state.largest as usize) && bindings.settle(state.env),
            false => state.spend(0),
        });
        if partial.iter().all(is_settled) {
            break;
        }
    }
    partial
}

fn candidates(
    state: &mut Expansion,
    further: &[(Term, Term)],
    are_cut: bool,
) -> Arc<[(Term, Term)]> {
    let at_hand = at_hand(state);
    if !are_cut && further.is_empty() {
        return at_hand;
    }
    if !state.spend(at_hand.len() + further.len()) {
        return Arc::new([]);
    }
    let mut listed = at_hand.to_vec();
    if are_cut {
        listed.sort_by_key(|&(term, _)| state.env.size(term));
    }
    listed.iter().chain(further).copied().collect()
}

fn choose<'r>(
    state: &mut Expansion,
    bindings: &Bindings<'r>,
    input: usize,
    (candidates, width): (&[(Term, Term)], Option<usize>),
    out: &mut Vec<Bindings<'r>>,
) {
    let pattern = bindings.inputs()[input].ty;
    if !state.spend(candidates.len() / 8 + fill_work(state, bindings, pattern)) {
        return;
    }
    let (wanted, before) = (bindings.fill(state.env, pattern), out.len());
    for &(term, _) in candidates.iter().filter(|&&(_, ty)| wanted.is_none_or(|it| it == ty)) {
        if Some(out.len() - before) == width || !state.spend(copy_work(bindings)) {
            state.found.capped = true;
            return;
        }
        let mut chosen = bindings.clone();
        if chosen.assign(state.env, input, term) {
            out.push(chosen);
        }
    }
}

/// The subterms of the goal and the context, and the theory's constants, each with its type.
pub fn at_hand(state: &mut Expansion) -> Arc<[(Term, Term)]> {
    if let Some(listed) = &state.at_hand {
        return listed.clone();
    }
    let context = state.context.entries.iter().map(|entry| entry.shown());
    let mut terms =
        distinct_arguments(state.env, [state.goal].into_iter().chain(context), MAX_AT_HAND);
    state.found.capped |= terms.len() == MAX_AT_HAND || !state.calculus.rare_constants.is_empty();
    for constant in &state.calculus.constants {
        if !terms.contains(constant) {
            terms.push(*constant);
        }
    }
    let typed = terms.into_iter().filter_map(|term| Some((term, state.env.infer(term).ok()?)));
    state.at_hand.insert(typed.collect()).clone()
}

#[cfg(test)]
mod tests {
    use crate::fixture::State;
    use crate::moves::kinds::apply::APPLY;

    const ORDER: &str = "t : type. c : t. u : type. d : u. le : [t -> t -> prop].
        trans : [(le 'x 'y) -> (le 'y 'w) -> (le 'x 'w)].";

    #[test]
    fn an_open_parameter_ranges_over_the_terms_of_its_type() {
        let lines = State::new(ORDER, "[('a : t) -> ('b : t) -> (le 'a 'b)]").lines(&APPLY);
        // By way of a or b, a subgoal would be the goal again.
        assert_eq!(lines, ["apply trans | (le a c) | (le c b)"]);
    }

    #[test]
    fn a_fact_that_fits_a_premise_fixes_the_parameter() {
        let text = "[('a : t) -> ('b : t) -> ('e : t) -> (le 'a 'e) -> (le 'a 'b)]";
        assert_eq!(State::new(ORDER, text).lines(&APPLY), ["apply trans | (le e b)"]);
    }

    #[test]
    fn many_open_parameters_range_over_fewer_terms() {
        let count = |arguments: &str| {
            let inputs = "nat -> ".repeat(arguments.split(' ').count());
            let theory = format!(
                "{} p : [{inputs}prop]. r : [(p {arguments}) -> (= z (s z))].",
                crate::fixture::NAT
            );
            let text = format!("[(= {} z) -> (= z (s z))]", crate::fixture::unary(19, "z"));
            State::new(&theory, &text)
                .lines(&APPLY)
                .iter()
                .filter(|it| it.starts_with("apply r"))
                .count()
        };
        assert_eq!(
            ["'a", "'a 'b", "'a 'b 'c", "'a 'b 'c 'd 'e 'f 'g"].map(count),
            [20, 144, 64, 1]
        );
    }
}
