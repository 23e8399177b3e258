//! Terms as Peano text. Bound variables get canonical names, so equal terms print alike.

use peano_kernel::{Env, Node, Sort, Term};

use crate::signature::Signature;
use crate::tactic::Terms;

/// How many bytes of a term an error message shows.
const BRIEF: usize = 400;

#[derive(Clone)]
pub struct Printer<'a> {
    env: &'a Env,
    signature: &'a Signature,
    locals: Vec<(Term, String)>,
    /// The names of the enclosing binders, innermost last; empty for one that is not used.
    binders: Vec<String>,
}

impl<'a> Printer<'a> {
    pub fn new(env: &'a Env, signature: &'a Signature) -> Self {
        Printer { env, signature, locals: Vec::new(), binders: Vec::new() }
    }

    /// Adds names for locals. Of two for one local, the later counts.
    pub fn with_locals(mut self, locals: impl Iterator<Item = (Term, String)>) -> Self {
        self.locals.extend(locals);
        self
    }

    /// Gives `term` the first free name among `prefix` followed by a number.
    pub fn name_numbered(&mut self, term: Term, prefix: &str) -> String {
        let name = self.first_free((1..).map(|number| format!("{prefix}{number}")));
        self.locals.push((term, name.clone()));
        name
    }

    /// Gives the variable `local` a free letter.
    pub fn name_variable(&mut self, local: Term) -> String {
        let name = self.free_letter(self.env.type_of_local(local));
        self.locals.push((local, name.clone()));
        name
    }

    pub fn show(&mut self, term: Term) -> String {
        let mut text = String::new();
        self.write(term, &mut text, usize::MAX);
        text
    }

    /// The names that [`Self::show`] gives the inputs of an arrow, of which some have none.
    pub fn input_names(&mut self, mut arrow: Term) -> Vec<Option<String>> {
        let outer = self.binders.len();
        while let Node::Pi(domain, body) = self.env.node(arrow) {
            self.binders.push(if self.env.has_bound(body, 0) {
                self.free_letter(domain)
            } else {
                String::new()
            });
            arrow = body;
        }
        self.binders
            .drain(outer..)
            .map(|name| (!name.is_empty()).then(|| format!("'{name}")))
            .collect()
    }

    /// `term` for a message: in backquotes, and cut short if it is long.
    pub fn quote(&mut self, term: Term) -> String {
        let mut text = String::new();
        self.write(term, &mut text, BRIEF);
        match text.char_indices().nth(BRIEF) {
            Some((end, _)) => format!("`{} ...`", &text[..end]),
            None => format!("`{text}`"),
        }
    }

    fn write(&mut self, term: Term, text: &mut String, limit: usize) {
        if text.len() > limit {
            return;
        }
        match self.env.node(term) {
            Node::Sort(Sort::Prop) => text.push_str("prop"),
            Node::Sort(Sort::Type) => text.push_str("type"),
            Node::Sort(Sort::Kind) => text.push_str("a sort above type"),
            Node::Bound(index) => {
                text.push('\'');
                text.push_str(self.binders.iter().rev().nth(index as usize).map_or("?", |n| n));
            }
            Node::Local(..) => {
                let named = self.locals.iter().rev().find(|(local, _)| *local == term);
                text.push_str(named.map_or("_", |(_, name)| name));
            }
            Node::Const(_) => {
                text.push_str(self.signature.declaration_of(term).map_or("_", |d| &d.name));
            }
            Node::App(..) => {
                let (head, arguments) = self.env.spine(term);
                let shown = &arguments[self.hides_type_argument(head, &arguments) as usize..];
                text.extend((!shown.is_empty()).then_some('('));
                self.write(head, text, limit);
                for &argument in shown {
                    text.push(' ');
                    self.write(argument, text, limit);
                }
                text.extend((!shown.is_empty()).then_some(')'));
            }
            Node::Lam(..) | Node::Pi(..) => self.write_binders(term, text, limit),
        }
    }

    /// Whether `head` is `=`, and a reader can do without its first argument.
    fn hides_type_argument(&self, head: Term, arguments: &[Term]) -> bool {
        self.signature.equality().is_some_and(|equality| equality.eq == head)
            && match self.signature.equality_sort() {
                Some(sort) => arguments[0] == sort,
                None => arguments.len() > 1,
            }
    }

    /// Writes a run of products, or of functions, within one pair of brackets.
    fn write_binders(&mut self, mut term: Term, text: &mut String, limit: usize) {
        let outer = self.binders.len();
        let is_arrow = matches!(self.env.node(term), Node::Pi(..));
        text.push_str(if is_arrow { "[" } else { "(lambda (" });
        while let (Node::Pi(domain, body), true) | (Node::Lam(domain, body), false) =
            (self.env.node(term), is_arrow)
            && text.len() <= limit
        {
            let named = !is_arrow || self.env.has_bound(body, 0);
            let name = if named { self.free_letter(domain) } else { String::new() };
            if named {
                text.extend([if is_arrow { "('" } else { "'" }, &name, " : "]);
            }
            self.write(domain, text, limit);
            text.push_str(match (is_arrow, self.env.node(body)) {
                (true, _) if named => ") -> ",
                (true, _) => " -> ",
                (false, Node::Lam(..)) => ", ",
                (false, _) => ") ",
            });
            self.binders.push(name);
            term = body;
        }
        self.write(term, text, limit);
        text.push(if is_arrow { ']' } else { ')' });
        self.binders.truncate(outer);
    }

    /// The name that the next variable of type `ty` gets.
    pub fn free_letter(&self, ty: Term) -> String {
        let letters = match self.env.node(ty) {
            Node::Sort(Sort::Prop) => "ABCDEFGH",
            Node::Sort(_) => "TUVW",
            Node::Pi(..) => "fgpq",
            _ => "abcdekmn",
        };
        // Searching from the count of names in use keeps deep nesting from being cubic.
        let numbered = (self.binders.len() + self.locals.len()..)
            .map(|number| format!("{}{number}", &letters[..1]));
        self.first_free(letters.chars().map(String::from).chain(numbered))
    }

    fn first_free(&self, mut names: impl Iterator<Item = String>) -> String {
        let is_free = |name: &String| {
            !self.binders.contains(name)
                && self.locals.iter().all(|(_, taken)| taken.trim_start_matches('\'') != name)
                && self.signature.find(name).is_none()
                && self.signature.find(&format!("'{name}")).is_none()
        };
        names.find(is_free).expect("the names never run out")
    }
}
