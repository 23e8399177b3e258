//! How far the term model is known to satisfy the premises, and which choices they leave free.

use peano_kernel::{Node, Term};
use peano_syntax::{Body, CaseTree, Function, Signature, Terms};
use rustc_hash::FxHashSet;

use super::code::Choice;
use super::compile::Meaning;
use super::explore::{Explorer, Strategy};
use super::model::Model;
use super::query::{Query, Scope};
use super::reach::constants;
use crate::theory::Claim;

/// For each way of exploring one premise. Beyond so many premises, each gets less.
const STEPS: u64 = 40_000;
const USUAL_PREMISES: u64 = 50;
/// The instances of a premise that is checked along with each failure.
const MAX_INSTANCES: usize = 256;

#[derive(Default)]
pub struct Premises {
    /// Those with few instances that hold for some choices. A failure must make them hold.
    pub conditions: Vec<Term>,
    /// The choices on which they bear.
    pub conditioned: FxHashSet<Choice>,
    /// The choices on which a premise bears that can be neither trusted nor checked.
    pub constrained: FxHashSet<Choice>,
    /// The choices on which it may depend whether the assumed functions have a solution.
    pub entangled: FxHashSet<Choice>,
    /// All but the conditions are shown to hold, whatever is chosen.
    pub are_verified: bool,
}

enum Finding {
    Verified,
    Passed,
    /// With whether it fails in every model whose constructors are free.
    Failed(bool),
    Unknown,
}

impl Premises {
    /// `None` if the premises speak against the term model.
    pub fn new(model: &Model, signature: &Signature) -> Option<Self> {
        let (env, roles) = (&model.env, signature.roles(&model.env));
        let mut sorts = model.language.sorts.all().iter().filter_map(|sort| roles.sort(sort.term));
        let are_free = sorts.all(|sort| sort.is_free);
        let mut all = Premises { are_verified: !model.may_not_exist, ..Premises::default() };
        let mut unmet = Vec::new();
        for &premise in &model.premises {
            match examine(model, premise) {
                Finding::Verified => {}
                Finding::Failed(true) => return None,
                _ if is_decidable(model, premise) => all.conditions.push(premise),
                Finding::Passed => all.are_verified = false,
                _ => unmet.push(premise),
            }
        }
        if !can_be_met(model, &all.conditions) {
            unmet.append(&mut all.conditions);
        }
        // A premise that is not met may make constructors collide. A failure then shows nothing.
        (are_free || unmet.is_empty()).then_some(())?;
        let bearing = |premises: &[Term]| {
            choices(model, premises.iter().flat_map(|&premise| constants(env, premise)).collect())
        };
        all.are_verified &= unmet.is_empty();
        (all.conditioned, all.constrained) = (bearing(&all.conditions), bearing(&unmet));
        all.entangled = entangled(model, signature);
        Some(all)
    }
}

fn examine(model: &Model, premise: Term) -> Finding {
    let claim = Claim { hypotheses: Vec::new(), goal: premise };
    let Some(query) = Query::new(&model.language, &model.env, &claim, Scope::Whole(&[])) else {
        return Finding::Unknown;
    };
    let mut finding = Finding::Unknown;
    let steps = STEPS.min(STEPS * USUAL_PREMISES / model.premises.len() as u64).max(STEPS / 40);
    for strategy in [Strategy::Abstractly, Strategy::BySize, Strategy::Random(8)] {
        let mut explorer = Explorer::new(model, &query, strategy, steps / 4);
        let (fails, tally) = (explorer.finds_failure(steps, &|_| true), explorer.tally);
        if tally.is_exhausted && !tally.could_not_tell && !tally.has_small_domains {
            return Finding::Verified;
        }
        match strategy {
            Strategy::Abstractly => {}
            _ if fails => return Finding::Failed(explorer.machine.heap.choices.is_empty()),
            _ if tally.has_passed || !tally.could_not_tell => finding = Finding::Passed,
            _ => {}
        }
    }
    finding
}

fn can_be_met(model: &Model, conditions: &[Term]) -> bool {
    Query::against(&model.language, &model.env, conditions).is_some_and(|query| {
        Explorer::new(model, &query, Strategy::BySize, STEPS).finds_failure(4 * STEPS, &|_| true)
    })
}

/// It has a meaning, and its quantifiers have few instances.
fn is_decidable(model: &Model, premise: Term) -> bool {
    fn instances(model: &Model, term: Term) -> Option<usize> {
        let Node::Pi(domain, body) = model.env.node(term) else { return Some(1) };
        let count = match model.language.sorts.ty(&model.env, domain) {
            Some(ty) => model.language.sorts.members(ty)?.len(),
            None => instances(model, domain)?,
        };
        Some(count * instances(model, body)?).filter(|&count| count <= MAX_INSTANCES)
    }
    let claim = Claim { hypotheses: Vec::new(), goal: premise };
    instances(model, premise).is_some()
        && Query::new(&model.language, &model.env, &claim, Scope::Whole(&[])).is_some()
}

/// All on which these constants may depend.
fn choices(model: &Model, constants: Vec<Term>) -> FxHashSet<Choice> {
    let reached = model.dependencies.reach(constants);
    let mut sorts = model.language.sorts.all().iter();
    let has_opaque = sorts.any(|sort| sort.is_opaque && reached.contains(&sort.term));
    reached
        .into_iter()
        .map(Choice::Symbol)
        .chain(has_opaque.then_some(Choice::SmallDomains))
        .collect()
}

/// `(f x) = (S (f x)) if (p x) = true` has a solution, but only if `p` is always false.
fn entangled(model: &Model, signature: &Signature) -> FxHashSet<Choice> {
    let program = signature.program();
    let may_lack_solution = |function: &&Function| {
        let group = &program.functions()[function.group.clone()];
        let heads: Vec<Term> = group.iter().map(|each| each.constant).collect();
        !group.iter().all(|each| {
            matches!(&each.body, Body::Cases(tree) if has_only_tail_calls(model, &heads, tree))
        })
    };
    let doubtful = program.assumed().filter(may_lack_solution).map(|function| function.constant);
    let mut all = choices(model, doubtful.collect());
    // Functions that only move the members of a sort about have a solution whichever of them differ.
    let only_moves = |&constant: &Term| match program.function(constant) {
        Some(function) => matches!(function.body, Body::Cases(_)),
        None => !matches!(
            model.language.meanings.get(&constant),
            Some(Meaning::Open(_) | Meaning::Routine { .. })
        ),
    };
    let symbols =
        all.iter().filter_map(|&it| if let Choice::Symbol(it) = it { Some(it) } else { None });
    let inspected = model.dependencies.reach(symbols.filter(|it| !only_moves(it)).collect());
    for sort in model.language.sorts.all().iter().filter(|sort| !inspected.contains(&sort.term)) {
        all.remove(&Choice::Symbol(sort.term));
    }
    all
}

/// Such equations always have a solution: one fixed value wherever evaluation does not end
/// (Manolios and Moore, "Partial functions in ACL2", 2003).
fn has_only_tail_calls(model: &Model, group: &[Term], tree: &CaseTree) -> bool {
    let is_plain = |term| !model.env.any_part(term, |part| group.contains(&part));
    match tree {
        CaseTree::Missing => true,
        CaseTree::Split { on, arms } => {
            is_plain(*on) && arms.iter().all(|arm| has_only_tail_calls(model, group, &arm.tree))
        }
        CaseTree::Leaf(term) => {
            let (head, arguments) = model.env.spine(*term);
            let is_call = matches!(model.language.meanings.get(&head),
                Some(&Meaning::Routine { arity, .. }) if arity as usize == arguments.len());
            (is_call || is_plain(head)) && arguments.into_iter().all(is_plain)
        }
    }
}
