//! Rewriting the goal at one position with an equation, in either direction.

use std::ops::Range;

use peano_kernel::{Env, Equality, Node, Term};
use peano_syntax::{
    Bindings, Equation, Path, Pattern, Rewrite, Terms, replace_at, visit_arguments,
};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use crate::moves::budget::{Budget, FINDER_WORK};
use crate::moves::expansion::{Expansion, Finder, MAX_OFFERS, Replacement, Scope};
use crate::moves::fits::{Fit, Fits, Instance};
use crate::moves::instances::{at_hand, fill_work, matching_any, range, satisfy_all, width};
use crate::moves::kind::{Effect, Focus, Kind, Move};
use crate::moves::recipe::{MAX_ORDINALS, MAX_SITES, Recipe};
use crate::theory::{Calculus, Direction, Lazy, Rule};

pub static FINDER: Finder = Finder { kinds: &[&REWRITE], scope: Scope::Atom, find, find_again };

pub static REWRITE: Kind = Kind {
    verb: "suffices",
    effect: Effect::Replace,
    label: 2,
    is_safe: |_, _| true,
    justify,
    words: |_, _, _, _| None,
    line: |words| format!("suffices {} by {}", words.result, words.rule),
};

/// A recipe's site is twice the number of a position, plus one if the equation is reversed.
const MAX_POSITIONS: usize = MAX_SITES / 2;

/// A node of the goal's tree. The goal itself comes first, and each node before its parts.
#[derive(Clone, Copy)]
struct Position {
    term: Term,
    parent: usize,
    depth: u32,
    is_right: bool,
    /// It is no partial application, and holds no variable bound inside the goal.
    is_site: bool,
}

/// What one occurrence of a subterm gave and cost.
struct Visit {
    fits: Range<usize>,
    work: usize,
    spent: usize,
}

fn find(state: &mut Expansion) {
    if !state.calculus.rewrites {
        return;
    }
    let (positions, index) = (positions(state), &state.calculus.index);
    let hypotheses = (state.calculus.rules.len()..).zip(state.hypotheses);
    let equations = hypotheses.filter(|(_, rule)| rule.directions.is_some());
    let may_be_prolific = equations.clone().any(|(_, rule)| rule.telescope.inputs.is_empty());
    let own = equations.flat_map(|(number, rule)| {
        let directions = rule.directions.iter().flatten().zip([false, true]);
        directions.map(move |(direction, reversed)| (direction.head, (number as u16, reversed)))
    });
    let (own, mut fits, mut work) = (own.collect::<Vec<_>>(), Fits::default(), 0);
    let mut visits = FxHashMap::<Term, Visit>::default();
    'positions: for (number, position) in
        positions.iter().enumerate().filter(|(_, position)| position.is_site)
    {
        // Variables occur often and have the most rewrites. Near a limit they are matched anew.
        if let Some(visit) = visits.get(&position.term)
            && fits.list.len() + visit.fits.len() < MAX_OFFERS
            && work + visit.work <= FINDER_WORK
            && state.budget.spend_again(visit.spent)
        {
            fits.repeat(visit.fits.clone(), number);
            work += visit.work;
            continue;
        }
        let (first, work_before, left) = (fits.list.len(), work, state.budget.left());
        let Ok(ty) = state.env.infer(position.term) else { continue };
        let head = state.env.head(position.term);
        let prolific = may_be_prolific.then(|| index.prolific.at(head)).into_iter().flatten();
        work += own.len() / 16;
        let own = own.iter().filter(|(wanted, _)| wanted.is_none_or(|wanted| wanted == head));
        for (rule, reversed) in own.map(|&(_, way)| way).chain(index.usual.at(head)).chain(prolific)
        {
            let site = 2 * number as u16 + reversed as u16;
            let recipe = Recipe { rule, site, ordinal: 0, ..state.recipe };
            add_fits(state, &positions, ty, recipe, &mut fits);
            work += match_work(state, recipe, position.term);
            if fits.list.len() >= MAX_OFFERS || work > FINDER_WORK {
                state.found.capped = true;
                break 'positions;
            }
        }
        // With families of types, what fits depends on the position too.
        if !state.calculus.has_families {
            let (work, spent) = (work - work_before, left - state.budget.left());
            visits.insert(position.term, Visit { fits: first..fits.list.len(), work, spent });
        }
    }
    if fits.list.len() > state.settings.max_moves {
        keep_smallest(state, &positions, &mut fits);
    }
    keep_affordable(state, &positions, &mut fits);
    state.budget = Budget::default();
    state.found.list.reserve(fits.list.len());
    for here in fits.list.chunk_by(|a, b| a.recipe.site / 2 == b.recipe.site / 2) {
        let occurrence = occurrence(&positions, here[0].recipe);
        for &Fit { recipe, instance } in here {
            rewrite_with(state, &positions, recipe, &mut fits.instances[instance], occurrence);
        }
    }
}

fn find_again(state: &mut Expansion, recipe: Recipe) {
    let (positions, mut fits) = (positions(state), Fits::default());
    if let Ok(ty) = state.env.infer(positions[recipe.site as usize / 2].term) {
        add_fits(state, &positions, ty, recipe, &mut fits);
        state.budget = Budget::default();
        let occurrence = occurrence(&positions, recipe);
        let instance = &mut fits.instances[recipe.ordinal as usize];
        rewrite_with(state, &positions, instance.recipe, instance, occurrence);
    }
}

/// Drops the rewrites that the cap on moves would, before their results are built. It keeps
/// those whose size allows them to close the goal.
fn keep_smallest(state: &mut Expansion, positions: &[Position], fits: &mut Fits) {
    let (env, size) = (&*state.env, |term| state.env.size(term) as i64);
    let sides = state.calculus.equality().and_then(|e| Equation::of(env, e, state.goal));
    let gap = sides.map(|Equation { left, right, .. }| (size(left) - size(right)).abs());
    let mut to_facts: Vec<_> =
        state.facts.iter().map(|&(it, _)| size(it) - size(state.goal)).collect();
    to_facts.sort_unstable();
    let may_close =
        |growth: i64| Some(growth.abs()) == gap || to_facts.binary_search(&growth).is_ok();
    let ranks = fits.ranks(|instance| growth(state, positions, instance));
    let first_left_out = *ranks.clone().select_nth_unstable(state.settings.max_moves).1;
    let mut stays =
        ranks.into_iter().map(|rank| rank < first_left_out || rank.0.is_none_or(may_close));
    fits.list.retain(|_| stays.next() == Some(true));
    state.found.capped = true;
}

/// Building a result takes as long as its position is deep. If all would take too long, those stay
/// that shrink the goal most, and then the outermost.
fn keep_affordable(state: &mut Expansion, positions: &[Position], fits: &mut Fits) {
    let work = |Fit { recipe, instance }: &Fit| {
        let instance = &fits.instances[*instance].bindings;
        let (number, right) = (recipe.site as usize / 2, direction(state, *recipe));
        let filling = right.map_or(0, |(rule, direction)| match direction.is_first_order {
            true if state.env.loose(direction.sides.right) == 0 => 0,
            true => state.env.size(direction.sides.right) as usize,
            false => fill_work(state, instance, rule.pattern(direction.sides.right)),
        });
        positions[number].depth as usize + number / 16 + filling + state.lookup_work()
    };
    if fits.list.iter().map(work).sum::<usize>() <= FINDER_WORK {
        return;
    }
    let mut ranks = fits.ranks(|instance| growth(state, positions, instance));
    ranks.sort_unstable();
    let (mut stays, mut left) = (vec![false; fits.list.len()], FINDER_WORK / 4);
    for (_, place) in ranks {
        if let Some(rest) = left.checked_sub(work(&fits.list[place])) {
            (stays[place], left) = (true, rest);
        }
    }
    let mut stays = stays.into_iter();
    fits.list.retain(|_| stays.next() == Some(true));
    state.found.capped = true;
}

/// By how many nodes the goal would grow, if that takes no reduction to tell.
fn growth(
    state: &Expansion,
    positions: &[Position],
    Instance { recipe, bindings, .. }: &Instance,
) -> Option<i64> {
    let (rule, direction) = direction(state, *recipe)?;
    let new = filled_size(state.env, bindings, rule.pattern(direction.sides.right))?;
    Some(new as i64 - state.env.size(positions[recipe.site as usize / 2].term) as i64)
}

fn positions(state: &mut Expansion) -> Vec<Position> {
    let mut positions = Vec::with_capacity(MAX_POSITIONS.min(state.env.size(state.goal) as usize));
    let mut waiting =
        vec![Position { term: state.goal, parent: 0, depth: 0, is_right: false, is_site: true }];
    while positions.len() < MAX_POSITIONS
        && let Some(position) = waiting.pop()
    {
        let (node, parent) = (state.env.node(position.term), positions.len());
        positions.push(Position {
            is_site: position.is_site && state.env.loose(position.term) == 0,
            ..position
        });
        if let Node::App(left, right) | Node::Lam(left, right) | Node::Pi(left, right) = node {
            let (is_whole, depth) = (!matches!(node, Node::App(..)), position.depth + 1);
            waiting.push(Position { term: right, parent, depth, is_right: true, is_site: true });
            waiting.push(Position {
                term: left,
                parent,
                depth,
                is_right: false,
                is_site: is_whole,
            });
        }
    }
    state.found.capped |= !waiting.is_empty();
    positions
}

fn direction<'a>(state: &Expansion<'a>, recipe: Recipe) -> Option<(&'a Rule, &'a Direction)> {
    let rule = state.rule(recipe.rule);
    Some((rule, &rule.directions.as_ref()?[recipe.site as usize % 2]))
}

/// Of matching the recipe's left side against `subterm`. That mostly fails early, so counts less.
fn match_work(state: &Expansion, recipe: Recipe, subterm: Term) -> usize {
    let size = state.env.size(subterm) as usize;
    match direction(state, recipe) {
        _ if size < 16 => 1,
        Some((_, it)) if !it.is_first_order => size,
        Some((_, it)) if state.env.loose(it.sides.left) > 0 => {
            1 + size.min(state.env.size(it.sides.left) as usize) / 4
        }
        _ => 1,
    }
}

/// Adds those of the recipe's rule and site. `ty` is the type of the subterm at its position.
fn add_fits<'a>(
    state: &mut Expansion<'a>,
    positions: &[Position],
    ty: Term,
    recipe: Recipe,
    fits: &mut Fits<'a>,
) {
    let (Some((rule, direction)), site) = (direction(state, recipe), recipe.site as usize) else {
        return;
    };
    let Some(bindings) = rule.match_left(state.env, direction, (positions[site / 2].term, ty))
    else {
        return;
    };
    state.budget.start_short_turn();
    // Telling by how much the goal grows walks the other side, which is seldom large.
    let other = direction.sides.right;
    if state.env.size(other) > 64
        && state.env.loose(other) > 0
        && !state.spend(state.env.size(other) as usize)
    {
        return;
    }
    if state.calculus.has_families && !stays_well_typed(state, positions, site / 2, ty) {
        return;
    }
    if direction.is_determined && !rule.is_conditional {
        return fits.add(recipe, bindings);
    }
    let inputs = &rule.telescope.inputs;
    let conditions = (0..inputs.len()).filter(|&input| inputs[input].is_premise);
    let mut partial = satisfy_all(state, bindings, conditions);
    if partial.iter().any(|bindings| width(rule, bindings, inputs.len()).is_some()) {
        // With so many values to guess, the new term must be one that the state has already.
        state.found.capped = true;
        let at_hand = at_hand(state);
        if !state.spend(at_hand.len() / 8) {
            return;
        }
        let terms: Vec<_> = at_hand.iter().filter(|it| it.1 == ty).map(|it| it.0).collect();
        partial = matching_any(state, partial, rule.pattern(other), &terms);
    }
    let numbered =
        range(state, rule, partial, inputs.len(), &[]).into_iter().zip(0..MAX_ORDINALS as u16);
    numbered.for_each(|(bindings, ordinal)| fits.add(Recipe { ordinal, ..recipe }, bindings));
}

/// How often the subterm at the recipe's position has occurred before.
fn occurrence(positions: &[Position], recipe: Recipe) -> u32 {
    let (earlier, rest) = positions.split_at(recipe.site as usize / 2);
    earlier.iter().filter(|other| other.term == rest[0].term && other.is_site).count() as u32
}

fn rewrite_with(
    state: &mut Expansion,
    positions: &[Position],
    recipe: Recipe,
    instance: &mut Instance,
    occurrence: u32,
) {
    let Some((rule, direction)) = direction(state, recipe) else { return };
    state.recipe = recipe;
    let (number, is_reversed) = (recipe.site as usize / 2, recipe.site % 2 == 1);
    let (subterm, right) = (positions[number].term, rule.pattern(direction.sides.right));
    let new = match instance.new {
        // An environment that has grown may hold it now.
        Some((new, terms)) if terms == state.env.count_terms() => Some(new),
        _ if direction.is_first_order => state.scratch.fill(state.env, &instance.bindings, right),
        _ => instance.bindings.fill(state.env, right).map(Lazy::Interned),
    };
    instance.new = new.map(|new| (new, state.env.count_terms()));
    let new = new.filter(|&new| new != Lazy::Interned(subterm));
    let (Some(new), Some(arguments)) = (new, instance.bindings.arguments(right.scope)) else {
        return;
    };

    let (mut goal, mut at) = (new, number);
    while at > 0 {
        let Position { parent, is_right, .. } = positions[at];
        let parts = state.scratch.parts(state.env, Lazy::Interned(positions[parent].term));
        let (joint, left, right) = parts.expect("a parent has parts");
        let (left, right) = if is_right { (left, goal) } else { (goal, right) };
        (goal, at) = (state.scratch.join(state.env, joint, left, right), parent);
    }
    let sides = state.calculus.equality().and_then(|e| state.scratch.sides(state.env, e, goal));
    let closes = sides.is_some_and(|(left, right)| left == right)
        || goal.interned().is_some_and(|goal| state.facts.iter().any(|&(fact, _)| fact == goal));
    let focus = Focus::Subterm { term: subterm, occurrence };
    let step = Move::new(&REWRITE, rule.term, arguments, smallvec![goal]);
    let replacement = Some(Replacement { new, always: direction.order });
    state.offer_lazily(Move { focus, is_reversed, closes, ..step }, rule.provenance, replacement);
}

fn stays_well_typed(
    state: &mut Expansion,
    positions: &[Position],
    mut at: usize,
    ty: Term,
) -> bool {
    // The motive is built, opened and typed.
    if !state.spend(8 * positions[at].depth as usize) {
        return false;
    }
    let mut path = Path::new();
    while at > 0 {
        path.push(positions[at].is_right);
        at = positions[at].parent;
    }
    path.reverse();
    let body = replace_at(state.env, state.goal, &path, |env, binders| env.bound(binders));
    let motive = state.env.lam(ty, body);
    state.env.infer(motive).is_ok()
}

/// The size of `pattern` with its variables' values, if that takes no reduction to tell.
fn filled_size(env: &Env, bindings: &Bindings, pattern: Pattern) -> Option<u32> {
    let part = |term| filled_size(env, bindings, Pattern { term, ..pattern });
    match env.node(pattern.term) {
        _ if env.loose(pattern.term) == 0 => Some(env.size(pattern.term)),
        Node::Bound(index) => Some(env.size(bindings.value(pattern.scope - 1 - index as usize)?)),
        Node::App(function, argument) if !matches!(env.node(function), Node::Bound(_)) => {
            Some(part(function)?.saturating_add(part(argument)?).saturating_add(1))
        }
        _ => None,
    }
}

fn justify(calculus: &Calculus, env: &mut Env, goal: Term, taken: &Move) -> Option<Term> {
    let equality = calculus.equality()?;
    let (_, transport) =
        rewrite_of(env, equality, goal, taken)?.carry_out(env, equality, goal).ok()?;
    Some(transport)
}

/// The equation, its proof and the position that a rewriting move of `goal` stands for.
pub fn rewrite_of(env: &mut Env, equality: &Equality, goal: Term, step: &Move) -> Option<Rewrite> {
    let Focus::Subterm { term: subterm, occurrence } = step.focus else { return None };
    let proof = env.apps(step.rule, &step.arguments);
    let proved = env.infer(proof).ok()?;
    let equation = Equation::of(env, equality, proved)?;
    let (mut seen, mut found) = (0, None);
    visit_arguments(env, goal, &mut |term, path| {
        if term == subterm {
            found = found.take().or((seen == occurrence).then(|| Path::from(path)));
            seen += 1;
        }
    });
    Some(Rewrite { equation, proof, path: found? })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{NAT, NAT_MUL, ORDERS, State};

    fn by(rule: &str, theory: &str, statement: &str) -> Vec<String> {
        let lines = State::new(theory, statement).lines(&REWRITE).into_iter();
        lines.filter(|line| line.contains(&format!(" by {rule}"))).collect()
    }

    #[test]
    fn an_equation_rewrites_at_each_position_in_both_directions() {
        let expected = [
            "suffices (= z (s z)) by +_z",
            "suffices (= (+ (+ z z) z) (s z)) by +_z",
            "suffices (= (+ z (+ z z)) (s z)) by +_z",
            "suffices (= (+ z z) (+ (s z) z)) by +_z",
            "suffices (= (+ z z) (s (+ z z))) by +_z",
        ];
        assert_eq!(State::new(NAT, "(= (+ z z) (s z))").lines(&REWRITE), expected);
    }

    #[test]
    fn a_hypothesis_rewrites_one_occurrence_and_may_close_the_goal() {
        let text = "[('a : nat) -> ('b : nat) -> (= 'a 'b) -> (= (+ 'a 'a) (+ 'a 'b))]";
        let expected = [
            "suffices (= (+ b a) (+ a b)) by h1",
            "suffices (= (+ a b) (+ a b)) by h1!",
            "suffices (= (+ a a) (+ b b)) by h1",
            "suffices (= (+ a a) (+ a a)) by h1!",
        ];
        assert_eq!(by("h1", NAT, text), expected);
    }

    #[test]
    fn an_open_parameter_takes_each_term_at_hand() {
        let expected = ["suffices (= a (* a z)) by *_z", "suffices (= a (* z z)) by *_z"];
        assert_eq!(by("*_z", NAT_MUL, "[('a : nat) -> (= 'a z)]"), expected);
    }

    #[test]
    fn a_condition_must_be_known() {
        let text = "[('a : nat) -> (= (s 'a) (s z)) -> (= (+ 'a 'a) 'a)]";
        assert_eq!(by("s_inj", ORDERS, text)[0], "suffices (= (+ z a) a) by s_inj");
        assert!(by("s_inj", ORDERS, "[('a : nat) -> (= (+ 'a 'a) 'a)]").is_empty());
    }

    #[test]
    fn with_several_open_parameters_the_new_term_must_be_at_hand() {
        let theory = format!("{NAT} f : [nat -> nat -> nat -> nat]. first : (= (f 'a 'b 'c) 'a).");
        assert!(by("first", &theory, "(= (s z) z)").is_empty());
        let text = "[(= (f (s z) z z) z) -> (= (s z) (+ z z))]";
        assert_eq!(by("first", &theory, text), ["suffices (= (f (s z) z z) (+ z z)) by first"]);
    }

    #[test]
    fn only_the_commonest_constants_are_guessed() {
        let constants: String = (0..100).map(|n| format!("c{n} : nat. ")).collect();
        let lines = by("*_z", &format!("{NAT_MUL} {constants}"), "(= c99 z)");
        assert_eq!(lines.len(), 1 + crate::theory::COMMON_CONSTANTS);
        assert_eq!(lines[0], "suffices (= c99 (* c99 z)) by *_z");
    }
}
