//! Statements as a textbook writes them. This is for people: nothing reads it back.

use peano_kernel::{Env, Node};

use crate::ast::{Binder, Expr, Form};
use crate::read::peano::Parser;
use crate::signature::Signature;
use crate::text::{Origin, Source};

/// How tightly a text holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Grip {
    Binder,
    Connective,
    Equation,
    Operator,
    Atom,
}

struct Writer<'a> {
    env: &'a Env,
    signature: &'a Signature,
}

/// `None` if the statement does not parse. A name goes between its two arguments if it has no
/// letters or digits, or joins propositions. Any other goes before them.
pub fn notation(env: &Env, signature: &Signature, statement: &str) -> Option<String> {
    let source = Source::new(Origin::start_of("statement"), statement);
    Some(Writer { env, signature }.write(&Parser::new(&source.text).term().ok()?, Grip::Binder))
}

impl Writer<'_> {
    fn write(&self, expr: &Expr, needed: Grip) -> String {
        let (text, grip) = match &expr.form {
            Form::Name(name) => (bare(name).to_owned(), Grip::Atom),
            Form::Apply(head, arguments) => self.applied(head, arguments),
            Form::Arrow(binders, body) => (self.bound("∀", binders, body), Grip::Binder),
            Form::Lambda(binders, body) => (self.bound("λ", binders, body), Grip::Binder),
        };
        if grip < needed { format!("({text})") } else { text }
    }

    fn applied(&self, head: &Expr, arguments: &[Expr]) -> (String, Grip) {
        let head = self.write(head, Grip::Atom);
        if let ([left, right], Some((grip, inner))) = (arguments, self.infix(&head)) {
            let [left, right] = [left, right].map(|side| self.write(side, inner));
            return (format!("{left} {head} {right}"), grip);
        }
        // A quantifier's comma would read as one between arguments.
        let inner = if arguments.len() == 1 { Grip::Binder } else { Grip::Connective };
        let arguments: Vec<_> = arguments.iter().map(|each| self.write(each, inner)).collect();
        (format!("{head}({})", arguments.join(", ")), Grip::Atom)
    }

    /// The grip of a name that goes between its arguments, and that which they need.
    fn infix(&self, name: &str) -> Option<(Grip, Grip)> {
        let takes_proposition = |ty| match self.env.node(ty) {
            Node::Pi(Env::PROP, rest) => Some(rest),
            _ => None,
        };
        let declared = self.signature.get(name).map(|declaration| declaration.ty);
        if declared.and_then(takes_proposition).and_then(takes_proposition) == Some(Env::PROP) {
            Some((Grip::Connective, Grip::Equation))
        } else if name == "=" {
            Some((Grip::Equation, Grip::Operator))
        } else {
            (!name.contains(char::is_alphanumeric)).then_some((Grip::Operator, Grip::Atom))
        }
    }

    fn bound(&self, sign: &str, binders: &[Binder], body: &Expr) -> String {
        let run = |run: &[Binder]| match run[0].name {
            Some(_) => {
                let names = run.iter().filter_map(|binder| Some(bare(binder.name?.text)));
                format!("{sign} {}, ", names.collect::<Vec<_>>().join(" "))
            }
            None => format!("{} → ", self.write(&run[0].ty, Grip::Equation)),
        };
        // Books differ on whether an arrow binds tighter than a connective.
        let is_bare = binders.last().is_some_and(|last| last.name.is_some())
            || matches!(body.form, Form::Arrow(..));
        let runs = binders.chunk_by(|one, next| one.name.is_some() && next.name.is_some());
        let body = self.write(body, if is_bare { Grip::Binder } else { Grip::Equation });
        runs.map(run).chain([body]).collect()
    }
}

fn bare(name: &str) -> &str {
    name.strip_prefix('\'').unwrap_or(name)
}
