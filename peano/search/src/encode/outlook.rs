//! What a small step opens up. Matching is cheap here, and beyond a small network.

use std::cmp::Ordering;

use peano_kernel::{Env, Node, Term};
use peano_syntax::Terms;
use rustc_hash::FxHashMap;

use super::patterns::{Patterns, Set};
use super::tokens::Tokeniser;
use crate::moves::{Focus, Offer};
use crate::theory::{Joint, Lazy, Scratch};

pub struct Outlook<'a> {
    tokeniser: &'a Tokeniser<'a>,
    scratch: &'a Scratch,
    /// The larger sides of unconditional equations.
    shrinking: Patterns<'a>,
    /// Conclusions that do not fit every goal of their head.
    conclusions: Patterns<'a>,
    /// Of those, the ones that need no premise.
    closing: Set,
    counted: FxHashMap<Term, i64>,
}

/// The best that a rule can do with a goal at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Opening {
    None,
    Applies,
    Closes,
}

impl<'a> Outlook<'a> {
    pub fn new(tokeniser: &'a Tokeniser, scratch: &'a Scratch) -> Self {
        let (env, rules) = (tokeniser.env, &tokeniser.calculus.rules);
        let equations = rules.iter().filter(|rule| !rule.is_conditional);
        let shrinking = (equations.flat_map(|rule| rule.directions.iter().flatten()))
            .filter(|it| it.is_determined && env.size(it.sides.left) > env.size(it.sides.right))
            .filter_map(|it| it.head.map(|_| it.sides.left));
        let conclusions = (rules.iter().filter(|rule| rule.directions.is_none()))
            .map(|rule| (rule.telescope.conclusion().term, !rule.is_conditional))
            .filter(|&(conclusion, _)| is_particular(env, conclusion));
        let closes = (0..Set::BITS).zip(conclusions.clone());
        let closing = closes.map(|(number, (_, closes))| (closes as Set) << number).sum();
        Outlook {
            tokeniser,
            scratch,
            shrinking: Patterns::new(env, scratch, shrinking),
            conclusions: Patterns::new(env, scratch, conclusions.map(|(term, _)| term)),
            closing,
            counted: FxHashMap::default(),
        }
    }

    /// How many more rewrites can shrink the result of `offer` than `goal`, but for its own.
    pub fn new_redexes(&mut self, goal: Term, offer: &Offer) -> Option<i64> {
        let (Focus::Subterm { term, .. }, Some(new)) = (offer.step.focus, offer.replacement) else {
            return None;
        };
        let env = self.tokeniser.env;
        let own = match self.scratch.size(env, new.new).cmp(&env.size(term)) {
            Ordering::Greater => 1,
            Ordering::Equal => 0,
            Ordering::Less => -1,
        };
        Some(self.redexes(offer.step.results[0]) - self.redexes(Lazy::Interned(goal)) - own)
    }

    /// The size of the largest subterm that a rewrite makes, and that the state has already.
    pub fn echo(&self, goal: Term, offer: &Offer) -> Option<u32> {
        let (env, new) = (self.tokeniser.env, offer.replacement?.new);
        let seen =
            |lazy: Lazy| lazy.interned().filter(|it| self.tokeniser.last_seen.contains_key(it));
        let (mut before, mut after) = (Lazy::Interned(goal), offer.step.results[0]);
        while after != new
            && seen(after).is_none()
            && let Some(((_, f, a), (_, g, b))) =
                self.scratch.parts(env, before).zip(self.scratch.parts(env, after))
        {
            (before, after) = if f == g { (a, b) } else { (f, g) };
        }
        let parts = self.scratch.spine(env, after).1.into_iter().filter_map(seen);
        let made = parts.filter(|part| !offer.step.arguments.contains(part));
        let known = seen(after).filter(|whole| !offer.step.arguments.contains(whole));
        Some(known.into_iter().chain(made).map(|term| env.size(term)).max().unwrap_or(0))
    }

    pub fn opening(&mut self, goal: Lazy) -> Opening {
        match self.conclusions.fitting(goal) {
            0 => Opening::None,
            fitting if fitting & self.closing == 0 => Opening::Applies,
            _ => Opening::Closes,
        }
    }

    fn redexes(&mut self, term: Lazy) -> i64 {
        if let Some(&count) = term.interned().and_then(|it| self.counted.get(&it)) {
            return count;
        }
        let (mut head, mut count) = (term, 0);
        while let Some((Joint::App, function, argument)) =
            self.scratch.parts(self.tokeniser.env, head)
        {
            (head, count) = (function, count + self.redexes(argument));
        }
        count += self.shrinking.fitting(term).count_ones() as i64;
        self.counted.extend(term.interned().map(|it| (it, count)));
        count
    }
}

/// Its head is a constant, and its arguments are not just distinct variables.
fn is_particular(env: &Env, conclusion: Term) -> bool {
    let (head, arguments) = env.spine(conclusion);
    let is_new_variable = |(place, &argument): (usize, &Term)| {
        matches!(env.node(argument), Node::Bound(_)) && !arguments[..place].contains(&argument)
    };
    matches!(env.node(head), Node::Const(_)) && !arguments.iter().enumerate().all(is_new_variable)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::State;

    const ORDERED: &str = "= : [('t : type) -> 't -> 't -> prop].
        t : type. e : t. f : [t -> t -> t]. le : [t -> t -> prop].
        comm : (= (f 'x 'y) (f 'y 'x)). unit : (= (f e 'x) 'x).
        refl : (le 'x 'x). mono : [(le 'x 'y) -> (le (f 'w 'x) (f 'w 'y))].
        trans : [(le 'x 'y) -> (le 'y 'w) -> (le 'x 'w)].";

    /// Of the rewrite that leaves `result`: its new redexes, its echo and its opening.
    fn outlook(statement: &str, result: &str) -> (i64, u32, Opening) {
        let mut state = State::new(ORDERED, statement);
        let moves = state.moves();
        let leaves = |it: &crate::moves::Move| it.results.first().map(|&it| state.show(it));
        let place = moves.iter().position(|it| leaves(it).as_deref() == Some(result)).unwrap();
        let State { engine, mut mover, context, goal } = state;
        let offer = &mover.moves(&context, goal).list[place];
        let read =
            Tokeniser::of_state(&engine.calculus, &engine.vocabulary, &mover.env, &context, goal);
        let mut outlook = Outlook::new(&read, &mover.scratch);
        let opening = outlook.opening(offer.step.results[0]);
        (outlook.new_redexes(goal, offer).unwrap(), outlook.echo(goal, offer).unwrap(), opening)
    }

    #[test]
    fn a_rewrite_counts_the_redexes_that_it_makes_but_for_its_own() {
        let statement = "(le (f 'a e) 'b)";
        assert_eq!(outlook(statement, "(le (f e a) b)"), (1, 0, Opening::None));
        // This one brings in `e`, which the goal has already.
        assert_eq!(outlook(statement, "(le (f a e) (f e b))"), (0, 1, Opening::None));
    }

    #[test]
    fn a_rewrite_may_repeat_a_subterm_or_let_a_rule_fit() {
        assert_eq!(
            outlook("(le (f 'a 'b) (f 'b 'a))", "(le (f b a) (f b a))"),
            (0, 5, Opening::Closes)
        );
        assert_eq!(
            outlook("(le (f 'a 'b) (f 'b 'c))", "(le (f b a) (f b c))"),
            (0, 0, Opening::Applies)
        );
    }
}
