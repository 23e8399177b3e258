//! Terms in the target's syntax, with every argument explicit.

use peano_kernel::{Env, Equality, Node, Sort, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::Names;
use super::target::Target;
use crate::signature::Signature;
use crate::tactic::Terms;

/// A proof of this size that is used twice gets a name. Otherwise a script that uses each of its
/// facts twice would be written at exponential length.
const WORTH_NAMING: u32 = 12;

/// How tightly the place of a term binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Binder,
    Equation,
    Application,
    Atom,
}

pub struct Translator<'a> {
    pub env: &'a mut Env,
    pub target: Target,
    equality: Option<Equality>,
    globals: &'a Names,
    /// Of constants, and of the locals and shared proofs in scope.
    pub names: FxHashMap<Term, String>,
    /// The locals and shared proofs in scope, innermost last.
    pub binders: Vec<Term>,
    /// Their names.
    in_scope: FxHashSet<String>,
    /// Whether values that are used twice get names, as proofs do.
    names_values: bool,
    text: String,
}

impl<'a> Translator<'a> {
    pub fn new(
        env: &'a mut Env,
        signature: &Signature,
        globals: &'a Names,
        names: FxHashMap<Term, String>,
    ) -> Self {
        let (target, equality) = (globals.target, signature.equality().copied());
        Translator {
            env,
            target,
            equality,
            globals,
            names,
            binders: Vec::new(),
            in_scope: FxHashSet::default(),
            names_values: false,
            text: String::new(),
        }
    }

    pub fn show(&mut self, term: Term) -> String {
        self.write_sharing(term);
        std::mem::take(&mut self.text)
    }

    /// A proof by evaluation repeats its values at every step, so they get names too.
    pub fn show_proof(&mut self, proof: Term) -> String {
        self.names_values = true;
        let text = self.show(proof);
        self.names_values = false;
        text
    }

    /// In brackets, unless it is a name.
    pub fn show_argument(&mut self, term: Term) -> String {
        self.write(term, Precedence::Atom);
        std::mem::take(&mut self.text)
    }

    /// Names `local` until its scope is left. Locals must be named in the order of their numbers.
    pub fn name_local(&mut self, local: Term) -> String {
        let name = self.fresh_name(self.env.type_of_local(local));
        self.bind(local, name.clone());
        name
    }

    fn write(&mut self, term: Term, place: Precedence) {
        if let Some(name) = self.names.get(&term) {
            return self.text.push_str(name);
        }
        let (head, arguments) = self.env.spine(term);
        let is_equation = self.equality.is_some_and(|e| e.eq == head) && arguments.len() == 3;
        let precedence = match self.env.node(term) {
            Node::Sort(sort) => {
                return self.text.push_str(if sort == Sort::Prop { "Prop" } else { "Type" });
            }
            Node::Lam(..) | Node::Pi(..) => Precedence::Binder,
            _ if is_equation => Precedence::Equation,
            _ => Precedence::Application,
        };
        self.text.extend((precedence < place).then_some('('));
        match precedence {
            Precedence::Binder => self.write_binders(term),
            Precedence::Equation => {
                self.write(arguments[1], Precedence::Application);
                self.text.push_str(" = ");
                self.write(arguments[2], Precedence::Application);
            }
            _ => self.write_application(head, &arguments),
        }
        self.text.extend((precedence < place).then_some(')'));
    }

    fn write_application(&mut self, head: Term, arguments: &[Term]) {
        let mut arguments = arguments.to_vec();
        let own = |lean, coq| if self.target == Target::Lean { lean } else { coq };
        match self.equality {
            Some(equality) if head == equality.eq => self.text.push_str(own("@Eq", "@eq")),
            Some(equality) if head == equality.refl => {
                self.text.push_str(own("@Eq.refl", "@eq_refl"));
            }
            Some(equality) if head == equality.symm => {
                self.text.push_str(own("@Eq.symm", "@eq_sym"));
            }
            Some(equality) if head == equality.subst && arguments.len() < 6 => {
                let expanded = self.with_one_more_argument(head, &arguments);
                return self.write(expanded, Precedence::Application);
            }
            Some(equality) if head == equality.subst => {
                self.text.push_str(own("@Eq.subst", "@eq_ind"));
                let order = match self.target {
                    Target::Lean => [0, 3, 1, 2, 4, 5],
                    Target::Coq => [0, 1, 3, 5, 2, 4],
                };
                let reordered = order.map(|place| arguments[place]);
                arguments[..6].copy_from_slice(&reordered);
            }
            _ => self.write(head, Precedence::Atom),
        }
        for argument in arguments {
            self.text.push(' ');
            self.write(argument, Precedence::Atom);
        }
    }

    fn with_one_more_argument(&mut self, head: Term, arguments: &[Term]) -> Term {
        let applied = self.env.apps(head, arguments);
        let ty = self.env.infer(applied).expect("exported terms have passed the kernel");
        let Node::Pi(domain, _) = self.env.node(ty) else { unreachable!("it lacks an argument") };
        let last = self.env.bound(0);
        let body = self.env.app(applied, last);
        self.env.lam(domain, body)
    }

    fn write_binders(&mut self, mut term: Term) {
        let (outer, is_lean) = (self.binders.len(), self.target == Target::Lean);
        let is_function = matches!(self.env.node(term), Node::Lam(..));
        if let Node::Pi(domain, body) = self.env.node(term)
            && !self.env.has_bound(body, 0)
        {
            self.write(domain, Precedence::Equation);
            self.text.push_str(if is_lean { " → " } else { " -> " });
            return self.write(body, Precedence::Binder);
        }
        self.text.push_str(match (is_function, is_lean) {
            (true, _) => "fun",
            (false, true) => "∀",
            (false, false) => "forall",
        });
        while let (Node::Lam(domain, body), true) | (Node::Pi(domain, body), false) =
            (self.env.node(term), is_function)
            && (is_function || self.env.has_bound(body, 0))
        {
            let local = self.env.local(self.binders.len() as u32, domain);
            let name = self.fresh_name(domain);
            self.text.extend([" (", &name, " : "]);
            self.write(domain, Precedence::Binder);
            self.text.push(')');
            self.bind(local, name);
            term = self.env.instantiate(body, local);
        }
        self.text.push_str(if is_function { " => " } else { ", " });
        self.write_sharing(term);
        self.leave(outer);
    }

    /// Writes `term`, after naming the proofs that it uses more than once.
    fn write_sharing(&mut self, term: Term) {
        let (outer, mut shared) = (self.binders.len(), FxHashSet::default());
        let mut in_order = Vec::new();
        self.find_shared(term, &mut FxHashSet::default(), &mut shared, &mut in_order);
        let names_values = self.names_values && !shared.is_empty() && self.is_proof(term);
        in_order.retain(|&part| {
            shared.contains(&part) && (self.is_proof(part) || names_values && self.is_value(part))
        });
        let is_lean = self.target == Target::Lean;
        // As a term, a long row of `let`s takes Lean quadratic time.
        let by_tactics = is_lean && names_values && !in_order.is_empty();
        if by_tactics {
            let claim = self.env.infer(term).expect("it is a proof");
            self.text.push_str("show ");
            self.write(claim, Precedence::Binder);
            self.text.push_str(" by ");
        }
        for part in in_order {
            let ty = self.env.infer(part).expect("it is a proof or a value");
            let keyword = if is_lean && self.is_proof(part) { "have " } else { "let " };
            let name = self.fresh_name(ty);
            self.text.extend([keyword, &name, " : "]);
            self.write(ty, Precedence::Binder);
            self.text.push_str(" := ");
            self.write(part, Precedence::Application);
            self.text.push_str(if is_lean { "; " } else { " in " });
            self.bind(part, name);
        }
        self.text.extend(by_tactics.then_some("exact "));
        self.write(term, Precedence::Binder);
        self.leave(outer);
    }

    fn is_proof(&mut self, term: Term) -> bool {
        self.env.infer(term).is_ok_and(|ty| self.env.is_proposition(ty))
    }

    fn is_value(&mut self, term: Term) -> bool {
        let ty = self.env.infer(term);
        ty.is_ok_and(|ty| !matches!(self.env.node(ty), Node::Sort(_) | Node::Pi(..)))
    }

    /// Lists the large closed parts of `term`, each after its own parts.
    fn find_shared(
        &self,
        term: Term,
        seen: &mut FxHashSet<Term>,
        shared: &mut FxHashSet<Term>,
        in_order: &mut Vec<Term>,
    ) {
        if self.env.size(term) < WORTH_NAMING || self.names.contains_key(&term) {
            return;
        }
        if !seen.insert(term) {
            shared.insert(term);
            return;
        }
        let (head, mut parts) = self.env.spine(term);
        match self.env.node(term) {
            Node::Lam(_, body) => parts.push(body),
            Node::App(..) => parts.push(head),
            _ => {}
        }
        parts.into_iter().for_each(|part| self.find_shared(part, seen, shared, in_order));
        in_order.extend((self.env.loose(term) == 0).then_some(term));
    }

    fn fresh_name(&mut self, ty: Term) -> String {
        let letters = match self.env.node(ty) {
            Node::Sort(Sort::Prop) => "ABCDEFGH",
            Node::Sort(_) => "TUVW",
            _ if self.env.is_proposition(ty) => "h",
            Node::Pi(..) => "fgpq",
            _ => "abcdekmn",
        };
        let is_free = |name: &String| !self.globals.is_taken(name) && !self.in_scope.contains(name);
        let numbered = (self.binders.len()..).map(|number| format!("{}{number}", &letters[..1]));
        let mut candidates = letters.chars().map(String::from).chain(numbered);
        candidates.find(is_free).expect("numbers never run out")
    }

    fn bind(&mut self, term: Term, name: String) {
        self.binders.push(term);
        self.in_scope.insert(name.clone());
        self.names.insert(term, name);
    }

    pub fn leave(&mut self, outer: usize) {
        for term in self.binders.drain(outer..) {
            self.in_scope.remove(&self.names.remove(&term).unwrap_or_default());
        }
    }
}
