//! Statements as a textbook writes them. This is for people: nothing reads it back.

use peano_kernel::{Env, Node};

use crate::ast::{Binder, Expr, Form};
use crate::read::peano::Parser;
use crate::signature::Signature;
use crate::text::{Origin, Source};

/// How tightly a text holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Binder,
    Connective,
    Equation,
    Operator,
    Atom,
}

struct Notation<'a> {
    env: &'a Env,
    signature: &'a Signature,
}

/// `None` if the statement does not parse. A name goes between its two arguments if it has no
/// letters or digits, or joins propositions. Any other goes before them.
pub fn notation(env: &Env, signature: &Signature, statement: &str) -> Option<String> {
    let source = Source::new(Origin::start_of("statement"), statement);
    Some(
        Notation { env, signature }
            .write(&Parser::new(&source.text).term().ok()?, Precedence::Binder),
    )
}

impl Notation<'_> {
    fn write(&self, expr: &Expr, needed: Precedence) -> String {
        let (text, precedence) = match &expr.form {
            Form::Name(name) => (bare(name).to_owned(), Precedence::Atom),
            Form::Apply(head, arguments) => self.applied(head, arguments),
            Form::Arrow(binders, body) => (self.bound("∀", binders, body), Precedence::Binder),
            Form::Lambda(binders, body) => (self.bound("λ", binders, body), Precedence::Binder),
        };
        if precedence < needed { format!("({text})") } else { text }
    }

    fn applied(&self, head: &Expr, arguments: &[Expr]) -> (String, Precedence) {
        let head = self.write(head, Precedence::Atom);
        if let ([left, right], Some((precedence, inner))) = (arguments, self.infix(&head)) {
            let [left, right] = [left, right].map(|side| self.write(side, inner));
            return (format!("{left} {head} {right}"), precedence);
        }
        // A quantifier's comma would read as one between arguments.
        let inner = if arguments.len() == 1 { Precedence::Binder } else { Precedence::Connective };
        let arguments: Vec<_> = arguments.iter().map(|each| self.write(each, inner)).collect();
        (format!("{head}({})", arguments.join(", ")), Precedence::Atom)
    }

    /// The precedence of a name that goes between its arguments, and that which they need.
    fn infix(&self, name: &str) -> Option<(Precedence, Precedence)> {
        let takes_proposition = |ty| match self.env.node(ty) {
            Node::Pi(Env::PROP, rest) => Some(rest),
            _ => None,
        };
        let declared = self.signature.find(name).map(|declaration| declaration.ty);
        if declared.and_then(takes_proposition).and_then(takes_proposition) == Some(Env::PROP) {
            Some((Precedence::Connective, Precedence::Equation))
        } else if name == "=" {
            Some((Precedence::Equation, Precedence::Operator))
        } else {
            (!name.contains(char::is_alphanumeric))
                .then_some((Precedence::Operator, Precedence::Atom))
        }
    }

    fn bound(&self, sign: &str, binders: &[Binder], body: &Expr) -> String {
        let run = |run: &[Binder]| match run[0].name {
            Some(_) => {
                let names = run.iter().filter_map(|binder| Some(bare(binder.name?.text)));
                format!("{sign} {}, ", names.collect::<Vec<_>>().join(" "))
            }
            None => format!("{} → ", self.write(&run[0].ty, Precedence::Equation)),
        };
        // Books differ on whether an arrow binds tighter than a connective.
        let is_bare = binders.last().is_some_and(|last| last.name.is_some())
            || matches!(body.form, Form::Arrow(..));
        let runs = binders.chunk_by(|one, next| one.name.is_some() && next.name.is_some());
        let body =
            self.write(body, if is_bare { Precedence::Binder } else { Precedence::Equation });
        runs.map(run).chain([body]).collect()
    }
}

fn bare(name: &str) -> &str {
    name.strip_prefix('\'').unwrap_or(name)
}
