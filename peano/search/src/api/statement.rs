//! A statement taken apart, for those who judge it by its shape.

use peano_kernel::{Env, Node, Term};
use peano_syntax::{Printer, Terms};
use serde::Serialize;

use crate::theory::Calculus;

/// Each part is written as in `text`.
#[derive(Debug, Serialize)]
pub struct Statement {
    /// In canonical form.
    pub text: String,
    /// Its symbols, variables and implications. Quantifiers and the types of variables are free.
    pub size: u32,
    /// The name and the type of each that is quantified before the conclusion.
    pub variables: Vec<(String, String)>,
    pub hypotheses: Vec<String>,
    pub conclusion: String,
    /// The theory's names that `size` counts, in order of first occurrence.
    pub symbols: Vec<String>,
}

impl Statement {
    pub fn read(calculus: &Calculus, env: &mut Env, text: &str) -> Result<Self, String> {
        let whole = calculus.statement(env, text).map_err(|error| error.to_string())?;
        let (mut inputs, mut conclusion) = (Vec::new(), whole);
        while let Node::Pi(domain, body) = env.node(conclusion) {
            let (local, is_named) =
                (env.local(inputs.len() as u32, domain), env.has_bound(body, 0));
            inputs.push((local, is_named, env.is_proposition(domain)));
            conclusion = env.instantiate(body, local);
        }
        let mut printer = Printer::new(env, calculus.signature());
        let (mut variables, mut hypotheses) = (Vec::new(), Vec::new());
        for (local, is_named, is_hypothesis) in inputs {
            let ty = printer.show(env.type_of_local(local));
            let name = match is_named {
                true => format!("'{}", printer.free_letter(env.type_of_local(local))),
                false => "_".to_owned(),
            };
            printer = printer.with_locals([(local, name.clone())].into_iter());
            match is_hypothesis {
                true => hypotheses.push(ty),
                false => variables.push((name, ty)),
            }
        }
        let mut symbols = Vec::new();
        let size = measure(calculus, env, whole, &mut symbols);
        let (text, conclusion) = (calculus.show(env, whole), printer.show(conclusion));
        Ok(Statement { text, size, variables, hypotheses, conclusion, symbols })
    }
}

fn measure(calculus: &Calculus, env: &Env, term: Term, symbols: &mut Vec<String>) -> u32 {
    match env.node(term) {
        // The type at which two terms are compared is not written.
        Node::App(head, _) if calculus.equality().is_some_and(|each| each.eq == head) => {
            measure(calculus, env, head, symbols)
        }
        Node::App(a, b) => measure(calculus, env, a, symbols) + measure(calculus, env, b, symbols),
        Node::Pi(a, b) if !env.has_bound(b, 0) => {
            1 + measure(calculus, env, a, symbols) + measure(calculus, env, b, symbols)
        }
        Node::Pi(_, body) | Node::Lam(_, body) => measure(calculus, env, body, symbols),
        _ => {
            let name = calculus.signature().declaration_of(term).map(|declared| &declared.name);
            symbols.extend(name.filter(|&name| !symbols.contains(name)).cloned());
            1
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{LOGIC, NAT, engine};

    fn read(theory: &str, text: &str) -> Statement {
        let calculus = engine(theory).calculus;
        Statement::read(&calculus, &mut calculus.workspace(), text).unwrap()
    }

    #[test]
    fn parts_are_written_as_in_the_canonical_text() {
        let it = read(NAT, "[('x : nat) -> (= (s 'x) z) -> ('y : nat) -> (= (+ 'y 'x) 'y)]");
        assert_eq!(it.text, "[('a : nat) -> (= (s 'a) z) -> ('b : nat) -> (= (+ 'b 'a) 'b)]");
        assert_eq!(it.variables, [("'a".into(), "nat".into()), ("'b".into(), "nat".into())]);
        assert_eq!(
            (it.hypotheses, &*it.conclusion),
            (vec!["(= (s 'a) z)".into()], "(= (+ 'b 'a) 'b)")
        );
        assert_eq!((it.size, it.symbols.join(" ")), (10, "= s z +".into()));
    }

    #[test]
    fn the_arrows_in_a_variables_type_are_no_hypotheses() {
        let it = read(NAT, "[('h : [nat -> nat -> nat]) -> (= ('h z z) z)]");
        assert_eq!(it.variables, [("'f".into(), "[nat -> nat -> nat]".into())]);
        assert_eq!((it.hypotheses.len(), it.size), (0, 5));
    }

    #[test]
    fn a_nested_implication_is_one_hypothesis() {
        let it =
            read(LOGIC, "[('P : prop) -> [[('Q : prop) -> 'Q -> 'P] -> 'P] -> (not ['P -> 'P])]");
        assert_eq!(it.hypotheses, ["[[('B : prop) -> 'B -> 'A] -> 'A]"]);
        assert_eq!((it.variables.len(), &*it.conclusion, it.size), (1, "(not ['A -> 'A])", 10));
    }

    #[test]
    fn names_agree_with_the_text_when_the_letters_run_out() {
        let binders: String =
            (0..11).map(|n| format!("('x{n} : nat) -> (= 'x{n} z) -> ")).collect();
        let it = read(NAT, &format!("[{binders}[('y : nat) -> (= 'y 'x10)] -> (= 'x9 'x10)]"));
        let pairs = it.variables.iter().zip(&it.hypotheses);
        let inputs: String =
            pairs.map(|((name, ty), fact)| format!("({name} : {ty}) -> {fact} -> ")).collect();
        assert_eq!(format!("[{inputs}{} -> {}]", it.hypotheses[11], it.conclusion), it.text);
    }
}
