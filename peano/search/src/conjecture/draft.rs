//! A conjecture being written: which choices may come next, and how likely each is at the outset.

use super::grammar::{Former, Grammar, PROP, Production, SortId};
use crate::encode::{Occurrence, Place, Segment, Token, VARIABLES, Vocabulary};

/// The last variable is new each time and cannot be used again, so variables never run out.
pub const THROWAWAY: usize = VARIABLES - 1;

/// The chance of a variable or a constant, by depth. Without a prior that grows with depth, a
/// random network writes nothing but statements of the greatest length.
const LEAF_CHANCE: [f32; 5] = [0.25, 0.5, 0.75, 0.85, 0.95];
const CONSTANT_WEIGHT: f32 = 0.5;
/// The weight of what statements seldom need: an explicit quantifier, a nested implication in
/// a theory without connectives, or what is incidental to a program.
const RARE: f32 = 0.01;

/// The choice that made a hole, and which of its parts that is.
pub type Site = Option<(usize, usize)>;

#[derive(Clone, Copy)]
struct Hole {
    sort: SortId,
    parent: Option<usize>,
    /// Counted from where the sort last changed.
    depth: usize,
    argument: usize,
    /// One bit for each explicitly bound variable in scope.
    scope: u32,
    /// It is the statement's conclusion, after this many hypotheses.
    conclusion_after: Option<usize>,
}

#[derive(Clone)]
pub struct Draft {
    pub choices: Vec<usize>,
    /// The next to fill is last.
    holes: Vec<Hole>,
    variables: Vec<SortId>,
    /// One bit for each variable that was simply used, and is quantified outermost.
    outermost: u32,
    limit: usize,
}

impl Draft {
    pub fn new(grammar: &Grammar, limit: usize) -> Self {
        let whole = Hole {
            sort: PROP,
            parent: None,
            depth: 0,
            argument: 0,
            scope: 0,
            conclusion_after: Some(0),
        };
        let limit = limit.max(grammar.cost[PROP]);
        Draft {
            choices: Vec::new(),
            holes: vec![whole],
            variables: Vec::new(),
            outermost: 0,
            limit,
        }
    }

    pub fn is_complete(&self) -> bool {
        self.holes.is_empty()
    }

    /// What the network reads before the next choice: the last choice, or at first the label.
    pub fn token(&self, label: usize) -> Token {
        let symbol =
            self.choices.last().map_or(Vocabulary::label(label), |&last| Vocabulary::choice(last));
        let place = self.place(Segment::Conjecture);
        Vocabulary::token(symbol, self.choices.len(), place, Occurrence::New)
    }

    /// How the network reads the next choice in a prompt.
    pub fn quoted(&self, choice: usize, position: usize) -> Token {
        let place = self.place(Segment::Goal);
        Vocabulary::token(Vocabulary::choice(choice), position, place, Occurrence::New)
    }

    fn place(&self, segment: Segment) -> Place {
        let (depth, argument) =
            self.holes.last().map_or((0, 0), |hole| (hole.depth, hole.argument));
        Place { segment, depth, argument }
    }

    /// That of the next choice.
    pub fn site(&self) -> Site {
        self.holes.last().and_then(|hole| Some((hole.parent?, hole.argument)))
    }

    /// The log-prior of each choice, up to a constant; minus infinity where it is not allowed.
    pub fn priors(&self, grammar: &Grammar) -> Vec<f32> {
        let mut weights = vec![0.0; grammar.choices()];
        if let Some((hole, later)) = self.holes.split_last() {
            let owed: usize = later.iter().map(|hole| grammar.cost[hole.sort]).sum();
            let room = self.limit - self.choices.len() - owed;
            self.weigh(grammar, hole, room, &mut weights);
        }
        weights.into_iter().map(f32::ln).collect()
    }

    fn weigh(&self, grammar: &Grammar, hole: &Hole, room: usize, weights: &mut [f32]) {
        let visible = self.outermost | hole.scope;
        let mut in_scope = 0.0;
        for (number, &sort) in self.variables.iter().enumerate() {
            if sort == hole.sort && visible >> number & 1 == 1 {
                weights[number] = 1.0;
                in_scope += 1.0;
            }
        }
        if grammar.has_variables[hole.sort] {
            weights[self.variables.len()] = 1.5 / (1.0 + in_scope * in_scope);
        }
        let has_connectives = grammar.has_variables[PROP];
        for (weight, production) in weights[VARIABLES..].iter_mut().zip(&grammar.productions) {
            if production.result == hole.sort && grammar.cost_of(production) <= room {
                *weight = match production.former {
                    _ if production.is_incidental => RARE,
                    Former::Forall(_) => RARE,
                    Former::Implies if !has_connectives => RARE,
                    _ if production.parts.is_empty() => CONSTANT_WEIGHT,
                    _ => 1.0,
                };
            }
        }

        let is_leaf = |choice| grammar.production(choice).is_none_or(|p| p.parts.is_empty());
        let leaf_chance = LEAF_CHANCE[hole.depth.min(LEAF_CHANCE.len() - 1)];
        for (leaves, chance) in [(true, leaf_chance), (false, 1.0 - leaf_chance)] {
            let class = (0..weights.len()).filter(|&choice| is_leaf(choice) == leaves);
            let total = class.clone().map(|choice| weights[choice]).sum::<f32>().max(1.0);
            class.for_each(|choice| weights[choice] *= chance / total);
        }
        if let Some(hypotheses) = hole.conclusion_after {
            let odds = grammar.hypothesis_odds / (1 + hypotheses) as f32;
            let total: f32 = weights.iter().sum();
            for (weight, production) in weights[VARIABLES..].iter_mut().zip(&grammar.productions) {
                if production.former == Former::Implies && *weight > 0.0 {
                    *weight = odds * total;
                }
            }
        }
    }

    /// Fills the next hole with an allowed choice.
    pub fn choose(&mut self, grammar: &Grammar, choice: usize) {
        let hole = self.holes.pop().expect("a draft that is chosen for has a hole");
        self.choices.push(choice);
        let Some(Production { former, parts, .. }) = grammar.production(choice) else {
            if choice == self.variables.len() {
                self.outermost |= self.new_variable(hole.sort);
            }
            return;
        };
        let scope = match *former {
            Former::Forall(sort) | Former::Lambda(sort) => hole.scope | self.new_variable(sort),
            _ => hole.scope,
        };
        for (argument, &sort) in parts.iter().enumerate().rev() {
            let (depth, conclusion_after) = match (former, hole.conclusion_after) {
                (Former::Forall(_), after) => (hole.depth, after),
                (Former::Implies, Some(after)) => (0, (argument == 1).then_some(after + 1)),
                _ if sort != hole.sort && hole.sort == PROP => (0, None),
                _ => (hole.depth + 1, None),
            };
            self.holes.push(Hole {
                sort,
                parent: Some(choice),
                depth,
                argument,
                scope,
                conclusion_after,
            });
        }
    }

    /// The new variable's bit; none for a throwaway.
    fn new_variable(&mut self, sort: SortId) -> u32 {
        if self.variables.len() == THROWAWAY {
            return 0;
        }
        self.variables.push(sort);
        1 << (self.variables.len() - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{NAT, engine};

    fn allowed(draft: &Draft, grammar: &Grammar) -> Vec<usize> {
        (0..).zip(draft.priors(grammar)).filter(|(_, it)| it.is_finite()).map(|(n, _)| n).collect()
    }

    #[test]
    fn only_choices_of_the_right_sort_that_can_still_be_finished_are_allowed() {
        let (grammar, [zero, successor, equals]) = (engine(NAT).grammar, [16, 17, 19]);
        let mut draft = Draft::new(&grammar, 3);
        assert_eq!(allowed(&draft, &grammar), [equals]);
        draft.choose(&grammar, equals);
        assert_eq!(allowed(&draft, &grammar), [0, zero]);
        draft.limit = 4;
        draft.choose(&grammar, 0);
        assert_eq!(allowed(&draft, &grammar), [0, 1, zero, successor]);
        draft.choose(&grammar, zero);
        assert!(draft.is_complete());
    }

    #[test]
    fn a_first_hypothesis_has_the_grammars_odds() {
        let grammar = engine(NAT).grammar;
        let priors = Draft::new(&grammar, 20).priors(&grammar);
        let [equation, implication] = [priors[19].exp(), priors[20].exp()];
        assert!((implication / equation - grammar.hypothesis_odds).abs() < 0.01);
    }
}
