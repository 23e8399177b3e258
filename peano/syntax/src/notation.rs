//! Statements as a textbook writes them. This is for people: nothing reads it back.

use crate::read::ast::{Binder, Expr, Form};
use crate::read::{Origin, Parser, Source};

/// How tightly a text holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Grip {
    Binder,
    Equation,
    Operator,
    Atom,
}

/// `None` if the statement does not parse. No theory is needed: a name without letters or digits
/// goes between its two arguments, and any other before them.
pub fn notation(statement: &str) -> Option<String> {
    let source = Source::new(Origin::start_of("statement"), statement);
    Some(write(&Parser::new(&source.text).term().ok()?, Grip::Binder))
}

fn write(expr: &Expr, needed: Grip) -> String {
    let (text, grip) = match &expr.form {
        Form::Name(name) => (bare(name).to_owned(), Grip::Atom),
        Form::Apply(head, arguments) => applied(head, arguments),
        Form::Arrow(binders, body) => (bound("∀", binders, body), Grip::Binder),
        Form::Lambda(binders, body) => (bound("λ", binders, body), Grip::Binder),
    };
    if grip < needed { format!("({text})") } else { text }
}

fn applied(head: &Expr, arguments: &[Expr]) -> (String, Grip) {
    let head = write(head, Grip::Atom);
    if let [left, right] = arguments
        && !head.contains(char::is_alphanumeric)
    {
        let (grip, inner) = if head == "=" {
            (Grip::Equation, Grip::Operator)
        } else {
            (Grip::Operator, Grip::Atom)
        };
        return (format!("{} {head} {}", write(left, inner), write(right, inner)), grip);
    }
    // A quantifier's comma would read as one between arguments.
    let inner = if arguments.len() == 1 { Grip::Binder } else { Grip::Equation };
    let arguments: Vec<_> = arguments.iter().map(|each| write(each, inner)).collect();
    (format!("{head}({})", arguments.join(", ")), Grip::Atom)
}

fn bound(sign: &str, binders: &[Binder], body: &Expr) -> String {
    let run = |run: &[Binder]| match run[0].name {
        Some(_) => {
            let names = run.iter().filter_map(|binder| Some(bare(binder.name?.text)));
            format!("{sign} {}, ", names.collect::<Vec<_>>().join(" "))
        }
        None => format!("{} → ", write(&run[0].ty, Grip::Equation)),
    };
    let runs = binders.chunk_by(|one, next| one.name.is_some() && next.name.is_some());
    runs.map(run).chain([write(body, Grip::Binder)]).collect()
}

fn bare(name: &str) -> &str {
    name.strip_prefix('\'').unwrap_or(name)
}
