//! A theory with its premises, made ready for search.

use peano_kernel::{Env, Equality, Node, Term};
use peano_syntax::{
    Declaration, Diagnostic, Equation, Fact, Lemmas, Mode, Origin, Printer, Reasoner, Role,
    Signature, Telescope, Terms, Theory, Usage, parse_statement, subjects_of,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::index::Index;
use super::precedence::Precedence;
use super::rule::{Provenance, Rule};

/// Premises, lemmas and hypotheses together. Moves name a rule in 16 bits.
pub const MAX_RULES: usize = 1 << 16;

/// Caps on sizes are given for axioms of up to so many kernel nodes. Associativity has 29.
const USUAL_AXIOM_SIZE: u32 = 32;
/// Caps grow no further than axioms of this size make them.
const MAX_AXIOM_SIZE: u32 = 1024;
/// So many constants of each type are at hand in every state. A rewrite guesses no others, since it
/// gives a move for each guess at each position.
pub const COMMON_CONSTANTS: usize = 8;

/// What one big step may spend on rewriting. Usual ones take a few hundred.
const WORK: u32 = 20_000;

/// Immutable, and shared by all searches. Each works in its own clone of the environment.
#[derive(Clone)]
pub struct Calculus {
    pub(crate) env: Env,
    pub(crate) signature: Signature,
    source: String,
    warnings: Vec<Diagnostic>,
    premises: Vec<String>,
    /// The premises, then the lemmas on offer.
    pub(crate) rules: Vec<Rule>,
    pub(crate) index: Index,
    pub(crate) precedence: Precedence,
    /// Premises without inputs, each as its statement and its proof.
    pub(crate) axioms: Vec<(Term, Term)>,
    /// The theory's constants, other than proofs, in normal form: the commonest of each type.
    pub(crate) constants: Vec<Term>,
    /// The others, each with its type.
    pub(crate) rare_constants: Vec<(Term, Term)>,
    /// The premises that have no role, then the lemmas on offer, as the simplifier takes them.
    pub(crate) lemmas: Lemmas,
    /// Some sort has constructors, and all that big steps use without naming it is a premise.
    pub(crate) has_big_steps: bool,
    provenances: FxHashMap<Term, Provenance>,
    /// `rewrite` is a premise.
    pub(crate) rewrites: bool,
    /// Some type depends on a value, so that a rewrite can be ill typed.
    pub(crate) has_families: bool,
    /// Of the largest premise that is no induction, or the usual size if that is more.
    axiom_size: u32,
}

impl Calculus {
    /// Without `premises`, search may use all the theory's rules and those of equality.
    pub fn new(theory: Theory, premises: Option<&[String]>) -> Result<Self, String> {
        let Theory { mut env, signature, source, warnings, .. } = theory;
        let mut chosen: Vec<&Declaration> = Vec::new();
        for declaration in signature.declarations() {
            let named = premises.map(|names| names.contains(&declaration.name));
            // What `integers` proves is for the simplifier's arithmetic, and would only slow search.
            let is_wanted = is_default_premise(declaration)
                && !(declaration.role == Role::Proved
                    && is_arithmetic(&signature, declaration.constant));
            if signature.is_visible(declaration) && named.unwrap_or(is_wanted) {
                chosen.push(declaration);
            }
        }
        if let Some(name) = premises.into_iter().flatten().find(|n| signature.get(n).is_none()) {
            return Err(unknown_premise(&signature, name));
        }

        let (equality, precedence) = (signature.equality(), Precedence::new(&mut env, &signature));
        let (mut rules, mut axioms, mut rewrites) = (Vec::new(), Vec::new(), false);
        for &Declaration { constant, ty, ref usage, is_proof, ref name, .. } in
            chosen.iter().copied()
        {
            match equality {
                Some(equality) if constant == equality.subst => rewrites = true,
                // A reflexive equation closes by itself.
                Some(equality) if constant == equality.refl => {}
                _ => {
                    let provenance = Provenance::Premise(rules.len() as u32);
                    let rule = Rule::new(
                        &mut env,
                        equality,
                        &precedence,
                        (constant, ty),
                        provenance,
                        usage,
                    );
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
            constants.push(declaration);
            let inputs = Telescope::new(&mut env, declaration.ty).inputs;
            has_families |= inputs.iter().any(|i| i.is_dependent && i.ty.term != Env::TYPE);
        }
        let (constants, rare_constants) = split_off_rare(&mut env, &precedence, &constants);
        let premises = chosen.iter().map(|declaration| declaration.name.clone()).collect();
        require_few(&rules)?;
        let sizes = rules.iter().filter(|rule| !rule.is_induction);
        let sizes = sizes.map(|rule| env.size(rule.telescope.after(0).term));
        let provenances: FxHashMap<_, _> =
            rules.iter().map(|rule| (rule.term, rule.provenance)).collect();
        let roles = signature.roles(&env);
        let stated =
            signature.declarations().iter().filter(|it| it.is_proof && it.role == Role::Assumed);
        let arithmetic =
            stated.filter(|it| is_arithmetic(&signature, it.constant)).map(|it| &it.constant);
        let has_big_steps = rewrites
            && roles.has_sorts()
            && roles.rules().iter().chain(arithmetic).all(|rule| provenances.contains_key(rule));
        Ok(Calculus {
            lemmas: lemmas_among(&env, &signature, &chosen),
            has_big_steps,
            provenances,
            axiom_size: sizes.fold(USUAL_AXIOM_SIZE, u32::max).min(MAX_AXIOM_SIZE),
            index: Index::new(&env, &rules, rewrites),
            env,
            signature,
            source,
            warnings,
            premises,
            rules,
            precedence,
            axioms,
            constants,
            rare_constants,
            rewrites,
            has_families,
        })
    }

    /// The same theory with these lemmas on offer as well: each is its place among all lemmas, its
    /// name and its statement. They are assumed, so the caller must have checked their proofs.
    pub fn with_lemmas(&self, lemmas: &[(u32, String, String)]) -> Result<Self, String> {
        let mut extended = self.clone();
        let Calculus { env, signature, rules, lemmas: laws, .. } = &mut extended;
        for (place, name, text) in lemmas {
            let refusal = || format!("the lemma {name} cannot be declared");
            let statement = self.statement(env, text).map_err(|error| error.to_string())?;
            let constant = env.declare(statement).ok().filter(|_| signature.get(name).is_none());
            let constant = constant.ok_or_else(refusal)?;
            signature.add_unwritten(env, name, constant, Role::Proved).map_err(|_| refusal())?;
            let claim = (constant, env.infer(constant).map_err(|_| refusal())?);
            laws.add(env, signature, Fact { claim: claim.1, proof: constant });
            let provenance = Provenance::Lemma(self.premise_rules().count() as u32 + place);
            rules.push(self.rule(env, claim, provenance));
        }
        require_few(rules)?;
        extended.index = Index::new(&extended.env, &extended.rules, self.rewrites);
        Ok(extended)
    }

    /// A proof and its statement as a rule that has no annotations.
    pub(crate) fn rule(&self, env: &mut Env, claim: (Term, Term), provenance: Provenance) -> Rule {
        Rule::new(env, self.equality(), &self.precedence, claim, provenance, &Usage::default())
    }

    /// The theory has equality.
    pub(crate) fn reasoner<'a>(
        &'a self,
        env: &'a mut Env,
        lemmas: &'a Lemmas,
        proves: bool,
    ) -> Reasoner<'a> {
        Reasoner::new(env, self.signature(), lemmas, Mode { proves, work: WORK })
            .expect("callers see to that")
    }

    /// That of a premise.
    pub(crate) fn provenance_of(&self, rule: Term) -> Option<Provenance> {
        self.provenances.get(&rule).copied()
    }

    /// Whether some constructor of `sort` takes a value that may hold the sort again.
    pub(crate) fn is_recursive(&self, sort: Term) -> bool {
        let roles = self.signature.roles(&self.env);
        let constructors =
            roles.sort(sort).into_iter().flat_map(|generated| &generated.constructors);
        let mut fields =
            constructors.filter_map(|&each| roles.constructor(each)).flat_map(|each| &each.fields);
        self.signature.program().datatype(sort).is_some_and(|datatype| datatype.group.len() > 1)
            || fields.any(|&field| self.env.any_part(field, |part| part == sort))
    }

    /// Whether the theory has datatypes, and `goal` only equations.
    pub(crate) fn is_program(&self, env: &Env, goal: Term) -> bool {
        match env.node(goal) {
            Node::Pi(input, rest) => {
                (self.signature.is_type_of_values(env, input) || self.is_program(env, input))
                    && self.is_program(env, rest)
            }
            _ => {
                let is_equation = self
                    .equality()
                    .is_some_and(|equality| Equation::of(env, equality, goal).is_some());
                is_equation && !self.signature.program().datatypes().is_empty()
            }
        }
    }

    pub(crate) fn premise_rules(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().take_while(|rule| !rule.is_lemma())
    }

    /// A cap on sizes, grown in proportion if the theory's axioms are larger than usual.
    pub fn scaled(&self, cap: u32) -> u32 {
        cap.saturating_mul(self.axiom_size) / USUAL_AXIOM_SIZE
    }

    pub fn show(&self, env: &Env, statement: Term) -> String {
        Printer::new(env, &self.signature).show(statement)
    }

    /// The theory as one self-contained text.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// What the theory's file has that was ignored.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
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

/// The common and the rare, in normal form and each in the order of the file.
fn split_off_rare(
    env: &mut Env,
    precedence: &Precedence,
    declared: &[&Declaration],
) -> (Vec<Term>, Vec<(Term, Term)>) {
    let mut ranked = declared.to_vec();
    ranked.sort_by_key(|each| match env.node(each.constant) {
        Node::Const(number) => precedence.rank(number),
        _ => 0,
    });
    let (mut counts, mut is_rare) = (FxHashMap::<Term, usize>::default(), FxHashMap::default());
    for each in ranked {
        let count = counts.entry(each.ty).or_default();
        *count += 1;
        is_rare.insert(each.constant, *count > COMMON_CONSTANTS);
    }
    let (mut common, mut rare) = (Vec::new(), Vec::new());
    for each in declared {
        match env.normalise(each.constant) {
            Ok(constant) if is_rare[&each.constant] => rare.push((constant, each.ty)),
            normal => common.extend(normal),
        }
    }
    (common, rare)
}

/// The premises that say something which the roles do not.
fn lemmas_among(env: &Env, signature: &Signature, premises: &[&Declaration]) -> Lemmas {
    let implied: FxHashSet<Term> = signature.roles(env).rules().iter().copied().collect();
    let is_lemma = |declared: &&&Declaration| {
        declared.is_proof
            && declared.role != Role::BuiltIn
            && !(implied.contains(&declared.constant)
                || is_arithmetic(signature, declared.constant))
            && subjects_of(env, signature, declared.constant).is_none()
    };
    let facts = premises
        .iter()
        .filter(is_lemma)
        .map(|declared| Fact { claim: declared.ty, proof: declared.constant });
    Lemmas::new(env, signature, facts)
}

/// Whether `integers` declared it.
fn is_arithmetic(signature: &Signature, constant: Term) -> bool {
    let own = signature.program().integers().map(|integers| &integers.declarations);
    own.zip(signature.place_of(constant)).is_some_and(|(own, place)| own.contains(&place))
}

fn require_few(rules: &[Rule]) -> Result<(), String> {
    // The other half is for hypotheses.
    match rules.len() <= MAX_RULES / 2 {
        true => Ok(()),
        false => Err(format!("search can use at most {} premises and lemmas", MAX_RULES / 2)),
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

#[cfg(test)]
mod tests {
    use peano_syntax::Document;

    use super::*;
    use crate::fixture::{GROUPS, LISTS, NAT, NAT_MUL, ZERO_ADD, engine, with_lemmas};

    fn choosing(premises: &[&str]) -> Result<Calculus, String> {
        let theory = Document::from_text("nat.p", NAT).into_theory().unwrap();
        Calculus::new(theory, Some(&premises.iter().map(|&name| name.into()).collect::<Vec<_>>()))
    }

    #[test]
    fn premises_are_the_axioms_and_equality_unless_chosen() {
        let all = engine(NAT).calculus;
        assert_eq!(all.premises(), ["eq_refl", "eq_symm", "rewrite", "+_z", "+_s", "nat_ind"]);
        let few = choosing(&["+_s", "+_z"]).unwrap();
        assert_eq!(few.premises(), ["+_z", "+_s"]);
        assert!(all.rewrites && !few.rewrites);
    }

    #[test]
    fn a_premise_must_be_a_declared_rule() {
        assert!(choosing(&["nat_idn"]).err().unwrap().ends_with("did you mean `nat_ind`?"));
        assert_eq!(choosing(&["nat"]).err().unwrap(), "the premise `nat` is a type, not a rule");
    }

    #[test]
    fn caps_grow_with_the_largest_axiom() {
        for theory in [NAT, NAT_MUL, GROUPS] {
            assert_eq!(engine(theory).calculus.scaled(100), 100);
        }
        assert_eq!(engine(LISTS).calculus.scaled(100), 100);
        // 5 nodes for the equation, 59 for its left side and 1 for its right.
        let large = format!("{NAT} big : (= {}z{} z).", "(s ".repeat(29), ")".repeat(29));
        assert_eq!(engine(&large).calculus.scaled(32), 65);
    }

    #[test]
    fn lemmas_come_after_the_premises_and_take_no_name_in_use() {
        let calculus = with_lemmas(NAT, &[ZERO_ADD]).calculus;
        assert_eq!(calculus.premise_rules().count(), 4);
        assert_eq!(calculus.rules[4].provenance, Provenance::Lemma(4));
        let refusal = calculus.with_lemmas(&[(1, "+_z".into(), ZERO_ADD.into())]).err();
        assert_eq!(refusal.unwrap(), "the lemma +_z cannot be declared");
    }
}
