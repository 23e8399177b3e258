//! Naming the entries of a context, and writing terms and states with those names.

use peano_kernel::{Env, Term};
use peano_syntax::Printer;

use crate::theory::{Calculus, Entry};

#[derive(Clone)]
pub struct Names<'a> {
    calculus: &'a Calculus,
    names: Vec<(Term, String)>,
    /// Each as [`declare`] gives it.
    entries: Vec<String>,
}

impl<'a> Names<'a> {
    pub fn new(calculus: &'a Calculus) -> Self {
        Names { calculus, names: Vec::new(), entries: Vec::new() }
    }

    /// Adds an entry, unless it is there already, and gives it as text.
    pub fn add(&mut self, env: &mut Env, entry: Entry) -> &str {
        let term = entry.term();
        let place = self.names.iter().position(|&(named, _)| named == term).unwrap_or_else(|| {
            let ty = env.infer(term).unwrap_or(term);
            let (name, declared) = declare(&mut self.printer(env), entry, ty);
            self.entries.push(declared);
            self.names.push((term, name));
            self.names.len() - 1
        });
        &self.entries[place]
    }

    /// Makes these the entries. Those that it begins with already keep their text.
    pub fn set(&mut self, env: &mut Env, entries: &[Entry]) {
        let pairs = self.names.iter().zip(entries);
        let shared = pairs.take_while(|((term, _), entry)| *term == entry.term()).count();
        self.names.truncate(shared);
        self.entries.truncate(shared);
        for &entry in &entries[shared..] {
            self.add(env, entry);
        }
    }

    pub fn state(&self, env: &Env, goal: Term) -> String {
        format!("{} |- {}", self.entries.join(", "), self.show(env, goal)).trim_start().to_owned()
    }

    pub fn show(&self, env: &Env, term: Term) -> String {
        self.printer(env).show(term)
    }

    fn printer<'e>(&'e self, env: &'e Env) -> Printer<'e> {
        Printer::new(env, self.calculus.signature()).with_locals(self.names.iter().cloned())
    }
}

/// Names `entry`, of type `ty`. Gives the name, and `name : type` or `name : type = value`.
pub fn declare(printer: &mut Printer, entry: Entry, ty: Term) -> (String, String) {
    let (term, ty) = (entry.term(), printer.show(ty));
    let (name, value) = match entry {
        Entry::Variable(_) => (printer.name_variable(term), String::new()),
        Entry::Fact { .. } => (printer.name_numbered(term, "h"), String::new()),
        Entry::Object(_) => {
            (printer.name_numbered(term, "x"), format!(" = {}", printer.show(term)))
        }
    };
    let declared = format!("{name} : {ty}{value}");
    (name, declared)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{NAT, State};

    #[test]
    fn entries_are_named_by_kind_and_renamed_when_the_context_changes() {
        let mut state = State::new(NAT, "[('a : nat) -> ('b : nat) -> (= 'a z) -> (= (s 'a) z)]");
        let (object, entries) = (Entry::Object(state.sides().left), state.context.entries.clone());
        let (calculus, env, claim) = state.parts();
        let mut names = Names::new(&calculus);
        names.set(env, &entries);
        assert_eq!(names.state(env, claim.goal), "a : nat, b : nat, h1 : (= a z) |- (= (s a) z)");
        names.set(env, &entries[..1]);
        assert_eq!(names.add(env, object), "x1 : nat = (s a)");
        assert_eq!(names.add(env, entries[0]), "a : nat");
        assert_eq!(names.state(env, claim.goal), "a : nat, x1 : nat = (s a) |- (= (s a) z)");
    }
}
