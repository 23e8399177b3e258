//! Terms as token sequences.
//!
//! The notation is postfix: a subterm's last token is its own head, comes after all its parts, and
//! belongs to no other subterm. A causal network's vector there can stand for the subterm.

use peano_kernel::{Env, Node, Term};
use peano_syntax::Terms;
use rustc_hash::FxHashMap;

use super::vocabulary::{BuiltIn, Occurrence, Place, Segment, Token, Vocabulary};
use crate::theory::{Calculus, Context, Entry};

/// Older context is left out beyond this many kernel nodes, which is about twice the tokens.
const MAX_STATE_SIZE: u32 = 400;
/// Of a larger goal or rule only the top is read. Each part below that is one token, its head.
pub const MAX_TERM_SIZE: u32 = 2048;

pub struct Tokeniser<'a> {
    pub calculus: &'a Calculus,
    pub vocabulary: &'a Vocabulary,
    pub env: &'a Env,
    variables: Vec<Term>,
    /// The symbol of each enclosing binder's variable, innermost last.
    binders: Vec<usize>,
    quantifiers: usize,
    pub tokens: Vec<Token>,
    /// The subterm that each token ends.
    pub subterms: Vec<Term>,
    /// For each closed subterm, its last token and how it has occurred.
    pub last_seen: FxHashMap<Term, (usize, Occurrence)>,
    pub goal_start: usize,
}

impl<'a> Tokeniser<'a> {
    pub fn of_rule(
        calculus: &'a Calculus,
        vocabulary: &'a Vocabulary,
        env: &'a Env,
        statement: Term,
    ) -> Self {
        let mut tokeniser = Tokeniser::new(calculus, vocabulary, env, Vec::new());
        tokeniser.read_whole(statement, Segment::Rule);
        tokeniser
    }

    pub fn of_state(
        calculus: &'a Calculus,
        vocabulary: &'a Vocabulary,
        env: &'a Env,
        context: &Context,
        goal: Term,
    ) -> Self {
        let (mut variables, mut parts) = (Vec::new(), Vec::new());
        for &entry in &context.entries {
            match entry {
                Entry::Variable(local) => variables.push(local),
                Entry::Fact { claim, .. } => parts.push((claim, Segment::Fact)),
                Entry::Object(object) => parts.push((object, Segment::Object)),
            }
        }
        let mut size = env.size(goal);
        let too_old = parts.iter().rposition(|&(part, _)| {
            size = size.saturating_add(env.size(part));
            size > MAX_STATE_SIZE
        });
        let mut tokeniser = Tokeniser::new(calculus, vocabulary, env, variables);
        for &(part, segment) in &parts[too_old.map_or(0, |last| last + 1)..] {
            tokeniser.read_whole(part, segment);
        }
        tokeniser.goal_start = tokeniser.tokens.len();
        tokeniser.read_whole(goal, Segment::Goal);
        tokeniser
    }

    /// Says that the state so far is `goal` with its inputs introduced. It has inductions that the
    /// same state would lack after `intro`, and so another value.
    pub fn mark_as_whole(&mut self, goal: Term) {
        let place = Place { segment: Segment::Goal, depth: 0, argument: 0 };
        let symbol = BuiltIn::Forall as usize;
        self.tokens.push(Vocabulary::token(symbol, self.tokens.len(), place, Occurrence::New));
        self.subterms.push(goal);
    }

    /// The symbol at the head of a closed term.
    pub fn head_symbol(&self, term: Term) -> usize {
        let head = self.env.head(term);
        match self.env.node(head) {
            Node::Const(_) => self.vocabulary.constant(head),
            Node::Local(..) => (self.variables.iter().position(|&variable| variable == head))
                .map_or(BuiltIn::Other as usize, Vocabulary::variable),
            Node::Bound(index) => self.binders[self.binders.len() - 1 - index as usize],
            Node::Pi(_, body) if self.env.has_bound(body, 0) => BuiltIn::Forall as usize,
            Node::Pi(..) => BuiltIn::Implies as usize,
            Node::Lam(..) => BuiltIn::Lambda as usize,
            Node::Sort(_) | Node::App(..) => BuiltIn::Sort as usize,
        }
    }

    fn new(
        calculus: &'a Calculus,
        vocabulary: &'a Vocabulary,
        env: &'a Env,
        variables: Vec<Term>,
    ) -> Self {
        Tokeniser {
            calculus,
            vocabulary,
            env,
            variables,
            binders: Vec::new(),
            quantifiers: 0,
            tokens: Vec::new(),
            subterms: Vec::new(),
            last_seen: FxHashMap::default(),
            goal_start: 0,
        }
    }

    fn read_whole(&mut self, term: Term, segment: Segment) {
        self.read(term, Place { segment, depth: 0, argument: 0 }, MAX_TERM_SIZE);
    }

    /// Reads at most `room` of the term's nodes, which its parts share by their sizes.
    fn read(&mut self, term: Term, place: Place, room: u32) {
        let (env, size) = (self.env, self.env.size(term));
        let share = |part, parts: usize| match size <= room {
            true => room,
            false => {
                ((room as u64 - 2 * parts as u64) * env.size(part) as u64 / size as u64) as u32
            }
        };
        let inside = |argument| Place { depth: place.depth + 1, argument, ..place };
        let symbol = self.head_symbol(term);
        match self.env.node(term) {
            _ if size > room && (room as usize) < 2 * env.spine(term).1.len().max(2) => {}
            Node::App(..) => {
                let (head, arguments) = self.env.spine(term);
                let is_equation =
                    self.calculus.equality().is_some_and(|equality| equality.eq == head);
                for (index, &argument) in arguments[is_equation as usize..].iter().enumerate() {
                    self.read(argument, inside(index), share(argument, arguments.len()));
                }
            }
            Node::Pi(domain, body) | Node::Lam(domain, body) => {
                // A variable's type is told by its use, and costs no tokens.
                let quantifies = symbol != BuiltIn::Implies as usize;
                if !quantifies {
                    self.read(domain, inside(0), share(domain, 2));
                }
                self.binders.push(Vocabulary::bound_variable(self.quantifiers));
                self.quantifiers += quantifies as usize;
                self.read(body, inside(1), share(body, 2));
                self.quantifiers -= quantifies as usize;
                self.binders.pop();
            }
            _ => {}
        }
        let position = self.tokens.len();
        let occurrence = match place.segment {
            Segment::Fact if place.depth == 0 => Occurrence::Fact,
            Segment::Goal => Occurrence::InGoal,
            _ => Occurrence::Subterm,
        };
        let mut earlier = Occurrence::New;
        if self.env.loose(term) == 0 {
            let seen = self.last_seen.entry(term).or_insert((position, Occurrence::New));
            earlier = seen.1;
            *seen = (position, earlier.max(occurrence));
        }
        self.tokens.push(Vocabulary::token(symbol, position, place, earlier));
        self.subterms.push(term);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{NAT, State};

    /// The subterm that each token ends, and the token at which the goal starts.
    fn read(statement: &str) -> (Vec<String>, usize) {
        let state = State::new(NAT, statement);
        let State { engine, mover, context, goal } = &state;
        let read =
            Tokeniser::of_state(&engine.calculus, &engine.vocabulary, &mover.env, context, *goal);
        (read.subterms.iter().map(|&term| state.show(term)).collect(), read.goal_start)
    }

    #[test]
    fn facts_then_the_goal_are_read_in_postfix() {
        let (tokens, goal_start) = read("[('a : nat) -> (= 'a z) -> (= (s 'a) z)]");
        assert_eq!(tokens, ["a", "z", "(= a z)", "a", "(s a)", "z", "(= (s a) z)"]);
        assert_eq!(goal_start, 3);
    }

    #[test]
    fn older_facts_make_way() {
        let large = format!("{}z{}", "(s ".repeat(200), ")".repeat(200));
        let (tokens, goal_start) = read(&format!("[(= {large} z) -> (= z (s z)) -> (= (s z) z)]"));
        assert_eq!((tokens.len(), goal_start), (8, 4));
    }

    #[test]
    fn only_the_top_of_a_huge_goal_is_read() {
        let doubled: String =
            (0..18).map(|n| format!("d{} : nat = (+ d{n} d{n}). ", n + 1)).collect();
        let State { engine, mover, context, goal } =
            State::new(&format!("{NAT} d0 : nat = z. {doubled}"), "(= d18 d17)");
        let read =
            Tokeniser::of_state(&engine.calculus, &engine.vocabulary, &mover.env, &context, goal);
        assert!((500..=MAX_TERM_SIZE as usize / 2).contains(&read.tokens.len()));
        assert_eq!(read.subterms.last(), Some(&goal));
    }
}
