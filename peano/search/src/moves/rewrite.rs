//! Rewriting the goal at one position with an equation, in either direction.

use peano_kernel::{Env, Equality, Node, Term};
use peano_syntax::{
    Bindings, Equation, Path, Pattern, Rewrite, Terms, replace_at, visit_arguments,
};
use smallvec::smallvec;

use super::{Finder, Kind, MAX_OFFERS, Move, REWRITE_FACTS, Recipe};
use crate::rule::{Direction, Rule};
use crate::sketch::Sketch;

/// So many fit into a recipe.
const MAX_PLACES: usize = REWRITE_FACTS as usize / 2;

/// A node of the goal's tree. The goal itself comes first, and each node before its parts.
#[derive(Clone, Copy)]
struct Place {
    term: Term,
    parent: usize,
    is_right: bool,
    /// It is no partial application, and holds no variable bound inside the goal.
    is_site: bool,
}

/// An equation's instance that fits at the place that its recipe names.
struct Fit<'a> {
    recipe: Recipe,
    instance: Bindings<'a>,
}

impl<'a> Finder<'a> {
    pub(super) fn rewrite_goal(&mut self) {
        if !self.calculus.rewrites {
            return;
        }
        let (places, index) = (self.places(), &self.calculus.index);
        let hypotheses = (self.calculus.rules.len()..).zip(self.hypotheses);
        let equations = hypotheses.filter(|(_, rule)| rule.directions.is_some());
        let may_sweep = equations.clone().any(|(_, rule)| rule.telescope.inputs.is_empty());
        let own: Vec<_> =
            equations.flat_map(|(n, _)| [(n as u16, false), (n as u16, true)]).collect();
        let mut fits = Vec::with_capacity(64);
        'places: for (number, place) in places.iter().enumerate().filter(|(_, place)| place.is_site)
        {
            let Ok(ty) = self.env.infer(place.term) else { continue };
            let head = self.env.head(place.term);
            let sweeping = may_sweep.then(|| index.sweeping.at(head)).into_iter().flatten();
            for (rule, reversed) in own.iter().copied().chain(index.usual.at(head)).chain(sweeping)
            {
                let way = 2 * number as u16 + reversed as u16;
                self.add_fits(&places, ty, Recipe { rule, way, ordinal: 0 }, &mut fits);
                if fits.len() >= MAX_OFFERS {
                    break 'places;
                }
            }
        }
        if fits.len() > self.settings.max_moves {
            self.keep_smallest(&places, &mut fits);
        }
        for fit in &fits {
            self.rewrite_with(&places, fit);
        }
    }

    pub(super) fn rewrite_again(&mut self, recipe: Recipe) {
        let (places, mut fits) = (self.places(), Vec::new());
        if let Ok(ty) = self.env.infer(places[recipe.way as usize / 2].term) {
            self.add_fits(&places, ty, recipe, &mut fits);
            self.rewrite_with(&places, &fits[recipe.ordinal as usize]);
        }
    }

    /// Drops the rewrites that the cap on moves would, before their results are built. It keeps
    /// those whose size allows them to close the goal.
    fn keep_smallest(&mut self, places: &[Place], fits: &mut Vec<Fit>) {
        let (env, size) = (&*self.env, |term| self.env.size(term) as i64);
        let growth = |Fit { recipe, instance }: &Fit| {
            let (rule, direction) = self.direction(*recipe)?;
            let new = filled_size(env, instance, rule.pattern(direction.sides.right))?;
            Some(new as i64 - size(places[recipe.way as usize / 2].term))
        };
        let sides = self.calculus.equality().and_then(|e| Equation::of(env, e, self.goal));
        let gap = sides.map(|Equation { left, right, .. }| (size(left) - size(right)).abs());
        let may_close = |growth: i64| {
            Some(growth.abs()) == gap
                || self.facts.iter().any(|&(fact, _)| size(fact) == size(self.goal) + growth)
        };
        let ranks: Vec<_> = fits.iter().map(growth).zip(0..).collect();
        let first_left_out = *ranks.clone().select_nth_unstable(self.settings.max_moves).1;
        let mut stays =
            ranks.into_iter().map(|rank| rank < first_left_out || rank.0.is_none_or(may_close));
        fits.retain(|_| stays.next() == Some(true));
        self.found.capped = true;
    }

    fn places(&mut self) -> Vec<Place> {
        let mut places = Vec::with_capacity(MAX_PLACES.min(self.env.size(self.goal) as usize));
        let mut waiting =
            vec![Place { term: self.goal, parent: 0, is_right: false, is_site: true }];
        while places.len() < MAX_PLACES
            && let Some(place) = waiting.pop()
        {
            let (node, parent) = (self.env.node(place.term), places.len());
            places
                .push(Place { is_site: place.is_site && self.env.loose(place.term) == 0, ..place });
            if let Node::App(left, right) | Node::Lam(left, right) | Node::Pi(left, right) = node {
                let is_whole = !matches!(node, Node::App(..));
                waiting.push(Place { term: right, parent, is_right: true, is_site: true });
                waiting.push(Place { term: left, parent, is_right: false, is_site: is_whole });
            }
        }
        self.found.capped |= !waiting.is_empty();
        places
    }

    fn direction(&self, recipe: Recipe) -> Option<(&'a Rule, &'a Direction)> {
        let rule = self.rule(recipe.rule);
        Some((rule, &rule.directions.as_ref()?[recipe.way as usize % 2]))
    }

    /// Adds those of the recipe's rule and way. `ty` is the type of the subterm at its place.
    fn add_fits(&mut self, places: &[Place], ty: Term, recipe: Recipe, fits: &mut Vec<Fit<'a>>) {
        let (Some((rule, direction)), way) = (self.direction(recipe), recipe.way as usize) else {
            return;
        };
        let Some(bindings) = rule.match_left(self.env, direction, (places[way / 2].term, ty))
        else {
            return;
        };
        if self.calculus.has_families && !self.stays_well_typed(places, way / 2, ty) {
            return;
        }
        if direction.is_determined && !rule.is_conditional {
            return fits.push(Fit { recipe, instance: bindings });
        }
        let inputs = &rule.telescope.inputs;
        let conditions = (0..inputs.len()).filter(|&input| inputs[input].is_premise);
        let partial = self.satisfy_all(bindings, conditions);
        let numbered = self.range(partial, inputs.len()).into_iter().zip(0..=u16::MAX);
        fits.extend(
            numbered
                .map(|(instance, ordinal)| Fit { recipe: Recipe { ordinal, ..recipe }, instance }),
        );
    }

    fn rewrite_with(&mut self, places: &[Place], Fit { recipe, instance }: &Fit) {
        let Some((rule, direction)) = self.direction(*recipe) else { return };
        self.recipe = *recipe;
        let (number, reversed) = (recipe.way as usize / 2, recipe.way % 2 == 1);
        let (subterm, right) = (places[number].term, rule.pattern(direction.sides.right));
        let new = match direction.is_first_order {
            true => self.sketches.fill(self.env, instance, right),
            false => instance.fill(self.env, right).map(Sketch::Real),
        };
        let new = new.filter(|&new| new != Sketch::Real(subterm));
        let (Some(new), Some(arguments)) = (new, instance.arguments(right.scope)) else { return };

        let (mut goal, mut at) = (new, number);
        while at > 0 {
            let Place { parent, is_right, .. } = places[at];
            let parts = self.sketches.parts(self.env, Sketch::Real(places[parent].term));
            let (joint, left, right) = parts.expect("a parent has parts");
            let (left, right) = if is_right { (left, goal) } else { (goal, right) };
            (goal, at) = (self.sketches.join(self.env, joint, left, right), parent);
        }
        let sides = self.calculus.equality().and_then(|e| self.sketches.sides(self.env, e, goal));
        let closes = sides.is_some_and(|(left, right)| left == right)
            || self.facts.iter().any(|&(fact, _)| Sketch::Real(fact) == goal);
        let earlier =
            places[..number].iter().filter(|other| other.term == subterm && other.is_site);
        let kind = Kind::Rewrite { subterm, occurrence: earlier.count() as u32, reversed };
        let step = Move { kind, rule: rule.term, arguments, results: smallvec![goal], closes };
        self.offer_sketch(step, rule.source, Some((new, direction.order)));
    }

    fn stays_well_typed(&mut self, places: &[Place], mut at: usize, ty: Term) -> bool {
        let mut path = Path::new();
        while at > 0 {
            path.insert(0, places[at].is_right);
            at = places[at].parent;
        }
        let body = replace_at(self.env, self.goal, &path, |env, binders| env.bound(binders));
        let motive = self.env.lam(ty, body);
        self.env.infer(motive).is_ok()
    }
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

/// The equation, its proof and the position that a rewriting move of `goal` stands for.
pub fn rewrite_of(env: &mut Env, equality: &Equality, goal: Term, step: &Move) -> Option<Rewrite> {
    let Kind::Rewrite { subterm, occurrence, .. } = step.kind else { return None };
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
