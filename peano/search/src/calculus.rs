//! A theory with its premises, made ready for search.

use peano_kernel::{Env, Equality, Node, Term};
use peano_syntax::{
    Declaration, Diagnostic, Equation, Origin, Role, Signature, Telescope, Theory, Trigger, Usage,
    parse_statement,
};

use crate::conjecture::Grammar;
use crate::encode::Vocabulary;

/// A premise or a hypothesis, and the ways in which it is used.
pub(crate) struct Rule {
    pub term: Term,
    pub telescope: Telescope,
    pub usage: Usage,
    /// The sides of its conclusion, as patterns under all its inputs.
    pub equation: Option<Equation>,
    /// It concludes that some predicate holds of its last input.
    pub is_induction: bool,
}

impl Rule {
    pub fn new(
        env: &mut Env,
        equality: Option<&Equality>,
        term: Term,
        ty: Term,
        usage: &Usage,
    ) -> Self {
        let telescope = Telescope::new(env, ty);
        let conclusion = telescope.conclusion().term;
        let mut usage = usage.clone();
        if usage.forward.is_empty() && usage.backward.is_empty() {
            let inputs = telescope.inputs.clone();
            usage.forward.push(Trigger { inputs, terms: Vec::new(), facts: Vec::new() });
            usage.backward.push(Vec::new());
        }
        let is_induction = matches!(env.node(conclusion), Node::App(motive, last)
            if matches!((env.node(motive), env.node(last)), (Node::Bound(_), Node::Bound(0))));
        // Symmetry would only repeat the rewrites of the facts that meet its condition.
        let equality = equality.filter(|equality| equality.symm != term);
        let equation = equality.and_then(|equality| Equation::of(env, equality, conclusion));
        Rule { term, telescope, usage, equation, is_induction }
    }
}

/// Immutable, and shared by all searches. Each works in its own clone of the environment.
pub struct Calculus {
    pub(crate) env: Env,
    pub(crate) signature: Signature,
    source: String,
    premises: Vec<String>,
    pub(crate) rules: Vec<Rule>,
    /// Premises without inputs, each as its statement and its proof.
    pub(crate) axioms: Vec<(Term, Term)>,
    /// The theory's constants, other than proofs, in normal form.
    pub(crate) constants: Vec<Term>,
    /// `rewrite` is a premise.
    pub(crate) rewrites: bool,
    /// Some type depends on a value, so that a rewrite can be ill typed.
    pub(crate) has_families: bool,
    pub(crate) grammar: Grammar,
    pub(crate) vocabulary: Vocabulary,
}

impl Calculus {
    /// Without `premises`, search may use all the theory's rules and those of equality.
    pub fn new(theory: Theory, premises: Option<&[String]>) -> Result<Self, String> {
        let Theory { mut env, signature, source } = theory;
        let mut chosen: Vec<&Declaration> = Vec::new();
        for declaration in signature.declarations() {
            let named = premises.map(|names| names.contains(&declaration.name));
            if signature.is_visible(declaration) && named.unwrap_or(is_default_premise(declaration))
            {
                chosen.push(declaration);
            }
        }
        if let Some(name) = premises.into_iter().flatten().find(|n| signature.get(n).is_none()) {
            return Err(unknown_premise(&signature, name));
        }

        let equality = signature.equality();
        let (mut rules, mut axioms, mut rewrites) = (Vec::new(), Vec::new(), false);
        for &Declaration { constant, ty, ref usage, is_proof, ref name, .. } in
            chosen.iter().copied()
        {
            match equality {
                Some(equality) if constant == equality.subst => rewrites = true,
                // A reflexive equation closes by itself.
                Some(equality) if constant == equality.refl => {}
                _ => {
                    let rule = Rule::new(&mut env, equality, constant, ty, usage);
                    if rule.telescope.conclusion().term == Env::TYPE {
                        return Err(format!("the premise `{name}` is a type, not a rule"));
                    }
                    if is_proof && rule.telescope.inputs.is_empty() {
                        axioms.push((ty, constant));
                    }
                    rules.push(rule);
                }
            }
        }

        let (mut constants, mut has_families) = (Vec::new(), false);
        for declaration in signature.declarations().iter().filter(|d| !d.is_proof) {
            constants.extend(env.normalise(declaration.constant));
            let inputs = Telescope::new(&mut env, declaration.ty).inputs;
            has_families |= inputs.iter().any(|i| i.is_dependent && i.ty.term != Env::TYPE);
        }
        let premises = chosen.iter().map(|declaration| declaration.name.clone()).collect();
        let grammar = Grammar::new(&mut env, &signature);
        let vocabulary = Vocabulary::new(&signature, grammar.choices());
        Ok(Calculus {
            env,
            signature,
            source,
            premises,
            rules,
            axioms,
            constants,
            rewrites,
            has_families,
            grammar,
            vocabulary,
        })
    }

    /// The theory as one self-contained text.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// In the order of the theory's file.
    pub fn premises(&self) -> &[String] {
        &self.premises
    }

    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    /// A private environment in which to work with this theory.
    pub fn workspace(&self) -> Env {
        self.env.clone()
    }

    pub fn statement(&self, env: &mut Env, text: &str) -> Result<Term, Diagnostic> {
        parse_statement(env, &self.signature, Origin::start_of("statement"), text, 0)
    }

    pub(crate) fn equality(&self) -> Option<&Equality> {
        self.signature.equality()
    }
}

fn is_default_premise(declaration: &Declaration) -> bool {
    let is_eval = declaration.role == Role::BuiltIn && declaration.name == "eval";
    (declaration.is_proof && !is_eval) || !declaration.usage.forward.is_empty()
}

fn unknown_premise(signature: &Signature, name: &str) -> String {
    let rules = signature.declarations().iter().filter(|d| is_default_premise(d));
    let hint = match signature.nearest(name) {
        Some(other) => format!("did you mean `{other}`?"),
        None => format!("its rules are {}", rules.map(|d| &*d.name).collect::<Vec<_>>().join(", ")),
    };
    format!("the premise `{name}` is not declared in the theory; {hint}")
}
