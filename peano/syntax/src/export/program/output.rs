//! The file being written, and which parameters and hypotheses each of its names rests on.
//!
//! Coq has sections for these. Lean's `variable` would give every theorem all hypotheses, and make
//! every use of a definition repeat its parameters, so there each is a class with one field.
//!
//! Names of the export's own have a prime, which no translated name has.

use std::collections::BTreeSet;

use peano_kernel::Term;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::export::target::Target;
use crate::export::terms::Translator;
use crate::signature::{Role, Signature};
use crate::theory::Goal;

/// Places among the parameters and hypotheses.
type Needs = BTreeSet<usize>;

pub struct Output<'a> {
    pub terms: Translator<'a>,
    pub signature: &'a Signature,
    pub target: Target,
    pub text: String,
    /// For each function that is defined, the tactic that puts its body for the first call of it.
    pub unfoldings: FxHashMap<Term, String>,
    /// What goes before the theory.
    pub support: FxHashSet<&'static str>,
    givens: Vec<String>,
    needs: FxHashMap<String, Needs>,
}

impl<'a> Output<'a> {
    pub fn new(terms: Translator<'a>, signature: &'a Signature) -> Self {
        Output {
            target: terms.target,
            terms,
            signature,
            text: String::new(),
            unfoldings: FxHashMap::default(),
            support: FxHashSet::default(),
            givens: Vec::new(),
            needs: FxHashMap::default(),
        }
    }

    pub fn pick<T>(&self, lean: T, coq: T) -> T {
        if self.target == Target::Lean { lean } else { coq }
    }

    pub fn name(&self, term: Term) -> String {
        self.terms.names[&term].clone()
    }

    pub fn type_of(&mut self, constant: Term) -> String {
        let declaration = self.signature.declaration_of(constant).expect("it is declared");
        self.terms.show(declaration.written.ty)
    }

    pub fn has(&self, name: &str) -> bool {
        self.needs.contains_key(name)
    }

    /// Says in a comment what `constant` was called, if its name had to change.
    pub fn note_name(&mut self, constant: Term) {
        let original = &self.signature.declaration_of(constant).expect("it is declared").name;
        self.note(&self.name(constant), original);
    }

    fn note(&mut self, name: &str, original: &str) {
        if name != original {
            // Names hold no brackets or double quotes, so none between blanks ends the comment.
            let note = format!("{name} is {original}");
            self.text += &self.pick(format!("-- {note}\n"), format!("(* {note} *)\n"));
        }
    }

    /// The parameters and hypotheses that the names in `text` rest on.
    fn needs_of(&self, text: &str) -> Needs {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '\'');
        let known: FxHashSet<&str> = words.filter(|word| self.has(word)).collect();
        known.into_iter().flat_map(|word| &self.needs[word]).copied().collect()
    }

    /// Writes declarations of `names`, in which [`GIVENS`] stands for what they rest on.
    pub fn declare(&mut self, names: &[String], text: &str) {
        let needs = self.needs_of(text);
        self.write_with(&needs, text);
        self.needs.extend(names.iter().map(|name| (name.clone(), needs.clone())));
    }

    fn write_with(&mut self, needs: &Needs, text: &str) {
        let givens = needs.iter().map(|&place| &self.givens[place]);
        let listed: String = match self.target {
            Target::Lean => givens.map(|name| format!(" [Given'{name}]")).collect(),
            Target::Coq if needs.is_empty() => String::new(),
            Target::Coq => givens.fold(" -".to_owned(), |list, name| format!("{list} {name}")),
        };
        self.text += &text.replace(GIVENS, &listed);
        self.text.push('\n');
    }

    pub fn count_givens(&self, name: &str) -> usize {
        self.needs[name].len()
    }

    /// A parameter, or a hypothesis.
    pub fn given(&mut self, name: &str, ty: &str, is_proof: bool) {
        let text = match (self.target, is_proof) {
            (Target::Lean, _) => format!(
                "class Given'{name}{GIVENS} where\n  {name} : {ty}\nexport Given'{name} ({name})"
            ),
            (Target::Coq, true) => format!("Hypothesis {name} : {ty}."),
            (Target::Coq, false) => format!("Variable {name} : {ty}."),
        };
        let mut needs = self.needs_of(ty);
        self.write_with(&needs, &text);
        needs.insert(self.givens.len());
        self.givens.push(name.to_owned());
        self.needs.insert(name.to_owned(), needs);
    }

    /// `header` is its binders and its type, as in ` (a : T) : U`.
    pub fn definition(&mut self, name: &str, header: &str, value: &str) {
        let text = match self.target {
            Target::Lean => format!("def {name}{GIVENS}{header} :=\n  {value}"),
            Target::Coq => format!("Definition {name}{header} :=\n  {value}."),
        };
        self.declare(&[name.to_owned()], &text);
    }

    pub fn theorem_by_term(&mut self, name: &str, statement: &str, proof: &str) {
        let text = match self.target {
            Target::Lean => format!("theorem {name}{GIVENS} : {statement} :=\n  {proof}"),
            Target::Coq => format!("Theorem {name} : {statement}.\nProof. exact ({proof}). Qed."),
        };
        self.declare(&[name.to_owned()], &text);
    }

    /// The tactics see no hypothesis of the theory that the theorem does not cite.
    pub fn theorem_by_tactics(&mut self, name: &str, statement: &str, proof: &str) {
        let text = match self.target {
            Target::Lean => format!("theorem {name}{GIVENS} : {statement} := by\n  {proof}"),
            Target::Coq => {
                format!("Theorem {name} : {statement}.\nProof. clear{GIVENS}. {proof}. Qed.")
            }
        };
        self.declare(&[name.to_owned()], &text);
    }

    /// Proves a rule that the elaborator stated.
    pub fn rule(&mut self, rule: Term, tactics: &str) {
        let (name, statement) = (self.name(rule), self.type_of(rule));
        self.theorem_by_tactics(&name, &statement, tactics);
    }

    /// A declaration that is the file's own, and no part of a datatype or a function.
    pub fn as_written(&mut self, constant: Term) {
        let declaration = self.signature.declaration_of(constant).expect("it is declared");
        self.note_name(constant);
        let (name, ty) = (self.name(constant), self.type_of(constant));
        let show = if declaration.is_proof { Translator::show_proof } else { Translator::show };
        match declaration.written.value.map(|value| show(&mut self.terms, value)) {
            None => self.given(&name, &ty, declaration.is_proof),
            Some(proof)
                if declaration.is_proof && self.pick(true, declaration.role == Role::Proved) =>
            {
                self.theorem_by_term(&name, &ty, &proof);
            }
            Some(value) => self.definition(&name, &format!(" : {ty}"), &value),
        }
    }

    /// An open goal, whose proof may use all that the file assumes.
    pub fn goal(&mut self, goal: &Goal, name: &str) {
        self.note(name, &goal.name);
        let statement = self.terms.show(goal.statement);
        let text = match self.target {
            Target::Lean => format!("theorem {name}{GIVENS} : {statement} :=\n  sorry"),
            Target::Coq => format!("Theorem {name} : {statement}.\nProof. Admitted."),
        };
        let assumed = self.givens.iter().filter(|name| !name.contains('\''));
        let mentioned = assumed.fold(statement, |text, name| text + " " + name);
        self.write_with(&self.needs_of(&mentioned), &text);
    }

    /// Definitions that may mention each other, each without its keyword in Coq.
    pub fn together(&self, coq_keyword: &str, members: &[String]) -> String {
        match (self.target, members) {
            (Target::Lean, [member]) => member.clone(),
            (Target::Lean, _) => format!("mutual\n{}\nend", members.join("\n")),
            (Target::Coq, _) => format!("{coq_keyword} {}.", members.join("\nwith ")),
        }
    }

    /// Names `locals` until the scope is left, and gives them as binders: ` (a : T) (b : U)`.
    pub fn binders(&mut self, locals: &[Term]) -> String {
        let binder = |&local: &Term| {
            let ty = self.terms.show(self.terms.env.type_of_local(local));
            format!(" ({} : {ty})", self.terms.name_local(local))
        };
        locals.iter().map(binder).collect()
    }

    /// Each after a blank.
    pub fn arguments(&mut self, terms: &[Term]) -> String {
        terms.iter().map(|&term| format!(" {}", self.terms.show_argument(term))).collect()
    }

    /// Forgets the locals that `write` names.
    pub fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.terms.binders.len();
        let written = write(self);
        self.terms.leave(outer);
        written
    }

    /// `body` under `binders`, which may be none.
    pub fn for_all(&self, binders: &str, body: &str) -> String {
        match binders {
            "" => body.to_owned(),
            _ => format!("{}{binders}, {body}", self.pick("∀", "forall")),
        }
    }
}

pub const GIVENS: &str = "{givens}";

pub fn lambda(binders: &str, body: &str) -> String {
    if binders.is_empty() { format!("({body})") } else { format!("(fun{binders} => {body})") }
}

/// ` x'1 x'2`, for the stem `x`.
pub fn numbered(stem: &str, count: usize) -> String {
    (1..=count).map(|number| format!(" {stem}'{number}")).collect()
}
