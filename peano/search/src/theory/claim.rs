//! A statement with its inputs introduced, in which form it is tested and reshaped.

use peano_kernel::{Env, Equality, Node, Term};
use peano_syntax::{Equation, Subgoal, Terms, visit_arguments};

use super::state::{Context, Entry};

/// Each definition that is replaced can double a claim, so none takes it beyond this size.
const MAX_UNFOLDED_SIZE: usize = 1 << 14;

/// Its variables are the locals that occur in it. All its terms are in normal form.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Claim {
    pub hypotheses: Vec<Term>,
    pub goal: Term,
}

impl Claim {
    pub fn open(env: &mut Env, statement: Term) -> Self {
        let (context, goal) = introduce_all(env, statement);
        Claim::of_state(&context, goal)
    }

    pub fn of_state(context: &Context, goal: Term) -> Self {
        Claim { hypotheses: context.facts().map(|(claim, _)| claim).collect(), goal }
    }

    pub fn parts(&self) -> impl Iterator<Item = Term> {
        self.hypotheses.iter().copied().chain([self.goal])
    }

    /// In kernel nodes.
    pub fn size(&self, env: &Env) -> usize {
        self.parts().map(|part| env.size(part) as usize).sum()
    }

    pub fn map(&self, mut change: impl FnMut(Term) -> Term) -> Self {
        let hypotheses = self.hypotheses.iter().map(|&part| change(part)).collect();
        Claim { hypotheses, goal: change(self.goal) }
    }

    pub fn without(&self, hypothesis: usize) -> Self {
        let mut smaller = self.clone();
        smaller.hypotheses.remove(hypothesis);
        smaller
    }

    /// In order of first occurrence.
    pub fn variables(&self, env: &Env) -> Vec<Term> {
        let mut variables = Vec::new();
        self.parts().for_each(|part| env.collect_locals(part, &mut variables));
        variables
    }

    /// With each variable that a hypothesis equates to a term replaced by that term.
    pub fn without_definitions(&self, env: &mut Env, equality: Option<&Equality>) -> Self {
        let definition = self.hypotheses.iter().enumerate().find_map(|(place, &hypothesis)| {
            let Equation { left, right, .. } = Equation::of(env, equality?, hypothesis)?;
            let defines = |&(name, value): &(Term, Term)| {
                let mut used = Vec::new();
                env.collect_locals(value, &mut used);
                matches!(env.node(name), Node::Local(..)) && !used.contains(&name)
            };
            Some((place, [(left, right), (right, left)].into_iter().find(defines)?))
        });
        let Some((place, (name, value))) = definition else { return self.clone() };
        let substitute = |part| {
            let mut meet = |env: &mut Env, term, _| match term == name {
                true => Some(value),
                false => (env.locals(term) == 0).then_some(term),
            };
            env.replace(part, &mut meet)
        };
        let unfolded = self.without(place).map(substitute);
        match unfolded.size(env) <= MAX_UNFOLDED_SIZE {
            true => unfolded.without_definitions(env, equality),
            false => self.clone(),
        }
    }

    /// Itself if the type of a variable depends on another.
    pub fn with_variables_reversed(&self, env: &mut Env) -> Self {
        let variables = self.variables(env);
        if variables.iter().any(|&variable| env.locals(env.type_of_local(variable)) > 0) {
            return self.clone();
        }
        let end = variables.iter().map(|&variable| env.locals(variable)).fold(0, u32::max);
        self.map(|part| {
            env.replace(part, &mut |env, term, _| match env.node(term) {
                Node::Local(number, ty) => Some(env.local(end - number, ty)),
                _ => (env.locals(term) == 0).then_some(term),
            })
        })
    }

    /// With the simpler side of each equation on the right, so that mirror images are one claim.
    pub fn oriented(&self, env: &mut Env, equality: Option<&Equality>) -> Self {
        let Some(equality) = equality else { return self.clone() };
        self.map(|part| match Equation::of(env, equality, part) {
            Some(sides) if sort_key(env, sides.left) < sort_key(env, sides.right) => {
                sides.flipped().term(env, equality)
            }
            _ => part,
        })
    }

    pub fn close(&self, env: &mut Env) -> Term {
        let variables = self.variables(env);
        Subgoal::close(env, &variables, &self.hypotheses, self.goal).0
    }

    /// The same for claims that differ only in the numbers of their variables. It builds no term.
    pub fn shape(&self, env: &Env) -> Vec<Node> {
        let (variables, mut shape) = (self.variables(env), Vec::with_capacity(self.size(env)));
        for part in self.parts() {
            env.any_part(part, |term| {
                shape.push(match env.node(term) {
                    Node::Local(_, ty) => Node::Local(
                        variables.iter().take_while(|&&it| it != term).count() as u32,
                        ty,
                    ),
                    Node::App(..) => Node::App(Env::KIND, Env::KIND),
                    Node::Lam(..) => Node::Lam(Env::KIND, Env::KIND),
                    Node::Pi(..) => Node::Pi(Env::KIND, Env::KIND),
                    leaf => leaf,
                });
                false
            });
        }
        shape
    }
}

/// A term's size, then its constants in order. It does not depend on how variables are named.
fn sort_key(env: &Env, term: Term) -> (u32, Vec<Option<u32>>) {
    let mut heads = Vec::new();
    visit_arguments(env, term, &mut |part, _| {
        heads.push(if let Node::Const(number) = env.node(env.head(part)) {
            Some(number)
        } else {
            None
        })
    });
    (env.size(term), heads)
}

pub fn introduce_all(env: &mut Env, mut goal: Term) -> (Context, Term) {
    let mut context = Context::default();
    while let Some((local, rest)) = context.introduce(env, goal) {
        (context, goal) = (context.with(Entry::of(env, local)), rest);
    }
    (context, goal)
}

#[cfg(test)]
mod tests {
    use crate::fixture::{NAT, State};

    #[test]
    fn closing_keeps_the_variables_that_occur_in_their_order() {
        let text = "[('a : nat) -> ('b : nat) -> ('c : nat) -> (= 'c z) -> (= 'a 'c)]";
        let mut state = State::new(NAT, text);
        let (.., claim) = state.parts();
        assert_eq!(
            state.show_closed(&claim),
            "[('a : nat) -> ('b : nat) -> (= 'a z) -> (= 'b 'a)]"
        );
        assert_eq!(state.show_closed(&claim.without(0)), "[('a : nat) -> ('b : nat) -> (= 'a 'b)]");
    }

    #[test]
    fn a_defined_variable_is_replaced_unless_its_value_holds_it() {
        let text = "[('a : nat) -> ('b : nat) -> (= 'b (s 'b)) -> (= (s z) 'a) -> (= 'a 'b)]";
        let mut state = State::new(NAT, text);
        let (calculus, env, claim) = state.parts();
        let plain = claim.without_definitions(env, calculus.equality());
        assert_eq!(state.show_closed(&plain), "[('a : nat) -> (= 'a (s 'a)) -> (= (s z) 'a)]");
    }

    #[test]
    fn orienting_puts_the_smaller_side_on_the_right() {
        let mut state = State::new(NAT, "[('a : nat) -> (= 'a (+ z 'a))]");
        let (calculus, env, claim) = state.parts();
        let oriented = claim.oriented(env, calculus.equality());
        assert_eq!(oriented.oriented(env, calculus.equality()), oriented);
        assert_eq!(state.show(oriented.goal), "(= (+ z a) a)");
    }

    #[test]
    fn reversing_the_variables_reverses_their_numbers() {
        let mut state = State::new(NAT, "[('a : nat) -> ('b : nat) -> (= (s 'a) 'b)]");
        let (_, env, claim) = state.parts();
        let reversed = claim.with_variables_reversed(env);
        assert_eq!(state.show(reversed.goal), "(= (s b) a)");
    }

    #[test]
    fn definitions_that_double_are_unfolded_only_so_far() {
        let (binders, _) = crate::fixture::sum_of(60);
        let facts: String =
            (1..60).map(|n| format!("(= 'a{} (+ 'a{n} 'a{n})) -> ", n - 1)).collect();
        let mut state = State::new(NAT, &format!("[{binders}{facts}(= 'a0 z)]"));
        let (calculus, env, claim) = state.parts();
        let unfolded = claim.without_definitions(env, calculus.equality());
        assert!((1000..=super::MAX_UNFOLDED_SIZE).contains(&unfolded.size(env)));
    }
}
