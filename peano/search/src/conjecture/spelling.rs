//! Between statements and the choices that spell them.

use peano_kernel::{Env, Node, Term};
use peano_syntax::Terms;

use super::draft::THROWAWAY;
use super::grammar::{Former, Grammar, PROP, SortId};
use crate::encode::VARIABLES;

struct Builder<'a> {
    grammar: &'a Grammar,
    env: &'a mut Env,
    choices: std::slice::Iter<'a, usize>,
    variables: Vec<Term>,
    outermost: Vec<Term>,
}

struct Speller<'a> {
    grammar: &'a Grammar,
    env: &'a mut Env,
    choices: Vec<usize>,
    variables: Vec<Term>,
    locals_made: u32,
}

/// The statement that the choices of a complete draft spell, without unused quantifiers.
pub fn build(grammar: &Grammar, env: &mut Env, choices: &[usize]) -> Term {
    let (variables, outermost) = (Vec::new(), Vec::new());
    let mut builder = Builder { grammar, env, choices: choices.iter(), variables, outermost };
    let body = builder.build(PROP);
    let Builder { env, outermost, .. } = builder;
    outermost.into_iter().rev().fold(body, |body, variable| env.forall(variable, body))
}

/// The choices that spell `statement`, if there are productions for all its parts.
pub fn spell(grammar: &Grammar, env: &mut Env, statement: Term) -> Option<Vec<usize>> {
    let (mut leading, mut term) = (Vec::new(), statement);
    // Quantifiers go without saying as long as their variables first occur in their order.
    while let Node::Pi(domain, rest) = env.node(term)
        && env.has_bound(rest, 0)
    {
        leading.push(env.local(leading.len() as u32, domain));
        let (body, mut occurring) = (env.instantiate(rest, leading[leading.len() - 1]), vec![]);
        env.collect_locals(body, &mut occurring);
        if occurring != leading {
            break;
        }
        term = body;
    }
    let (choices, variables, locals_made) = (Vec::new(), Vec::new(), leading.len() as u32);
    let mut speller = Speller { grammar, env, choices, variables, locals_made };
    speller.spell(term, PROP)?;
    (speller.variables.len() <= THROWAWAY).then_some(speller.choices)
}

impl Builder<'_> {
    fn build(&mut self, sort: SortId) -> Term {
        let choice = *self.choices.next().expect("a complete draft fills every hole");
        let Some(production) = self.grammar.production(choice) else {
            if choice < self.variables.len().min(THROWAWAY) {
                return self.variables[choice];
            }
            let variable = self.new_variable(sort);
            self.outermost.push(variable);
            return variable;
        };
        let variable = match production.former {
            Former::Forall(sort) | Former::Lambda(sort) => Some(self.new_variable(sort)),
            _ => None,
        };
        let parts: Vec<Term> = production.parts.iter().map(|&part| self.build(part)).collect();
        match (production.former, variable) {
            (Former::Apply(head), _) => self.env.apps(head, &parts),
            (Former::Lambda(_), Some(variable)) => self.env.lambda(variable, parts[0]),
            (_, Some(variable)) if self.env.abstract_over(parts[0], variable) == parts[0] => {
                parts[0]
            }
            (_, Some(variable)) => self.env.forall(variable, parts[0]),
            (_, None) => self.env.pi(parts[0], parts[1]),
        }
    }

    fn new_variable(&mut self, sort: SortId) -> Term {
        let variable = self.env.local(self.variables.len() as u32, self.grammar.sorts[sort]);
        self.variables.push(variable);
        variable
    }
}

impl Speller<'_> {
    fn spell(&mut self, term: Term, sort: SortId) -> Option<()> {
        let sort_of = |ty: Term| self.grammar.sorts.iter().position(|&sort| sort == ty);
        match self.env.node(term) {
            Node::Local(..) => {
                let number = self.variables.iter().position(|&variable| variable == term);
                self.choices.push(number.unwrap_or(self.variables.len()));
                self.variables.extend(number.is_none().then_some(term));
                Some(())
            }
            Node::Pi(domain, body) | Node::Lam(domain, body) if sort_of(domain).is_some() => {
                let bound = sort_of(domain)?;
                let is_function = matches!(self.env.node(term), Node::Lam(..));
                let former =
                    if is_function { Former::Lambda(bound) } else { Former::Forall(bound) };
                let variable = self.env.local(self.locals_made, domain);
                self.locals_made += 1;
                self.variables.push(variable);
                let body = self.env.instantiate(body, variable);
                self.produce(former, &[body], sort)
            }
            Node::Pi(domain, body) if self.env.loose(body) == 0 => {
                self.produce(Former::Implies, &[domain, body], sort)
            }
            _ => {
                let (head, arguments) = self.env.spine(term);
                let is_type = |&&argument: &&Term| sort_of(argument).is_some();
                let (types, parts) =
                    arguments.split_at(arguments.iter().take_while(is_type).count());
                let head = self.env.apps(head, types);
                self.produce(Former::Apply(head), parts, sort)
            }
        }
    }

    fn produce(&mut self, former: Former, parts: &[Term], sort: SortId) -> Option<()> {
        let productions = &self.grammar.productions;
        let index = productions.iter().position(|p| (p.former, p.result) == (former, sort))?;
        self.choices.push(VARIABLES + index);
        parts
            .iter()
            .zip(&productions[index].parts)
            .try_for_each(|(&part, &sort)| self.spell(part, sort))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{NAT, State, ZERO_ADD, engine};

    fn spelt(statement: &str) -> Option<Vec<usize>> {
        let State { engine, mut mover, goal, .. } = State::posed(engine(NAT), statement);
        let choices = spell(&engine.grammar, &mut mover.env, goal)?;
        assert_eq!(build(&engine.grammar, &mut mover.env, &choices), goal);
        Some(choices)
    }

    // After the variables come z, s, +, =, an implication and a quantifier.
    #[test]
    fn quantifiers_are_spelt_only_when_out_of_order() {
        assert_eq!(spelt(ZERO_ADD).unwrap(), [19, 18, 16, 0, 0]);
        assert_eq!(spelt("[('a : nat) -> ('b : nat) -> (= 'b 'a)]").unwrap(), [21, 19, 0, 1]);
        assert_eq!(spelt("[('p : [nat -> prop]) -> ('p z)]"), None);
    }
}
