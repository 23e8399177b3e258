//! Running the steps of a script to build its proof term.

use peano_kernel::{Node, Term, Theorem};

use super::elaborator::Elaborator;
use super::facts::Fact;
use super::instance::MAX_ATTEMPTS;
use super::reduce::Written;
use super::trace::{TracedBlock, TracedStep};
use crate::ast::{Action, Declare, Expr, GoalBlock, Name, Step};
use crate::tactic::{Terms, hoist};
use crate::text::Fault;

/// What is left to prove, and how its proof becomes one of the block's first goal.
pub struct ProofState<'a> {
    /// In normal form.
    pub current: Term,
    /// Those of its inputs, as it was last written.
    names: Vec<Option<&'a str>>,
    changes: Vec<Change>,
}

impl ProofState<'_> {
    pub fn new(current: Term) -> Self {
        ProofState { current, names: Vec::new(), changes: Vec::new() }
    }
}

enum Change {
    Introduced(Term),
    /// A function from proofs of the new goal to proofs of the old.
    Rewritten(Term),
}

impl<'a> Elaborator<'a> {
    /// `at` is where an unfinished proof is reported.
    pub(crate) fn theorem(
        &mut self,
        (statement, names): (Term, Vec<Option<&'a str>>),
        steps: &[Step<'a>],
        at: usize,
    ) -> Result<Theorem, Fault> {
        let goal = self.normal(statement, at)?;
        let proof = self.prove((goal, names), steps, at)?;
        self.kernel(at, |env| env.theorem(statement, proof))
    }

    /// Checks the steps of a block that has no goal.
    pub(crate) fn verify(&mut self, steps: &[Step<'a>]) -> Result<(), Fault> {
        self.run(steps, &mut None).map(drop)
    }

    fn prove(
        &mut self,
        (goal, names): (Term, Vec<Option<&'a str>>),
        steps: &[Step<'a>],
        at: usize,
    ) -> Result<Term, Fault> {
        self.inner(|elaborator| {
            let mut open = Some(ProofState { names, ..ProofState::new(goal) });
            let steps = elaborator.run(steps, &mut open)?;
            let ProofState { current, changes, .. } = open.expect("steps keep the goal");
            let Some(proof) = elaborator.known(current) else {
                let message = format!("the goal {} is still open", elaborator.quote(current));
                return Err(Fault::new(at, message));
            };
            let proof = changes.iter().rev().fold(proof, |proof, change| match *change {
                Change::Introduced(local) => elaborator.env.lambda(local, proof),
                Change::Rewritten(transport) => elaborator.env.app(transport, proof),
            });
            if let Some(traced) = &mut elaborator.traced {
                traced.push(TracedBlock { goal, steps });
                // The whole proof need not use this block, and then the kernel would not see it.
                elaborator.kernel(at, |env| env.check(proof, goal))?;
            }
            Ok(proof)
        })
    }

    fn goal_block(&mut self, GoalBlock { goal, steps }: &GoalBlock<'a>) -> Result<Fact, Fault> {
        let claimed = self.normal_type(goal)?;
        Ok((claimed, self.prove((claimed, goal.inputs()), steps, goal.at)?))
    }

    /// Gives the steps' trace, if one is wanted.
    fn run(
        &mut self,
        steps: &[Step<'a>],
        goal: &mut Option<ProofState<'a>>,
    ) -> Result<Vec<TracedStep>, Fault> {
        let mut traced = Vec::new();
        for (index, step) in steps.iter().enumerate() {
            if let (Action::Halt, Some(next)) = (&step.action, steps.get(index + 1)) {
                return Err(Fault::new(next.at, "no step may follow `halt`"));
            }
            match (goal.as_mut(), &self.traced) {
                (Some(goal), Some(_)) => traced.push(self.traced_step(step, goal)?),
                (goal, _) => self.step(step, goal)?,
            }
        }
        Ok(traced)
    }

    fn traced_step(
        &mut self,
        step: &Step<'a>,
        goal: &mut ProofState<'a>,
    ) -> Result<TracedStep, Fault> {
        let rule = step.action.rule().map(|name| self.resolve(name)).transpose()?;
        let cited = match &step.action {
            Action::Reduce { rules, .. } => rules.iter().map(|&name| self.resolve(name)).collect(),
            _ => Ok(Vec::new()),
        }?;
        let (known, outer) = (self.context.len(), self.traced.replace(Vec::new()));
        self.step(step, Some(goal))?;
        let blocks = std::mem::replace(&mut self.traced, outer).unwrap_or_default();
        let added = self.context.get(known).map(|entry| (entry.value, entry.ty));
        Ok(TracedStep { at: step.at, rule, cited, added, blocks, goal: goal.current })
    }

    pub(crate) fn step(
        &mut self,
        &Step { at, ref action }: &Step<'a>,
        goal: Option<&mut ProofState<'a>>,
    ) -> Result<(), Fault> {
        match (action, goal) {
            (Action::Halt | Action::Using, _) => Ok(()),
            (Action::Show { name, fact, rule }, _) => {
                let proof = self.show(fact, *rule)?;
                self.record(name.map(|name| name.text), proof, at)
            }
            (Action::Have { name, block }, _) => {
                let (_, proof) = self.goal_block(block)?;
                self.record(name.map(|name| name.text), proof, at)
            }
            (Action::Construct { name, ty, value, rule }, _) => {
                let value = self.construct(ty, value, *rule)?;
                self.record(Some(name.text), value, at)
            }
            (Action::Declare(declared), goal) => self.declare(declared, goal.is_none(), at),
            (_, None) => Err(Fault::new(at, "this step needs a goal, and the block has none")),
            (Action::Intro { name, ty }, Some(goal)) => self.intro(*name, ty, goal),
            (Action::Apply { rule, blocks }, Some(goal)) => {
                let proof = self.apply(*rule, blocks, goal.current)?;
                self.record(None, proof, at)
            }
            (Action::Suffices { goal: new, rule }, Some(goal)) => self.suffices(new, *rule, goal),
            (Action::Reduce { method, goal: next, rules, blocks }, Some(goal)) => self.reduce(
                Written { at, method, rules, stated: None },
                next.as_ref(),
                blocks,
                goal,
            ),
            (Action::CurrentGoal(written), Some(goal)) => match self.normal_type(written)? {
                stated if stated == goal.current => {
                    goal.names = written.inputs();
                    Ok(())
                }
                stated => Err(self.mismatch(written.at, "the goal", goal.current, stated)),
            },
        }
    }

    fn intro(&mut self, name: Name<'a>, ty: &Expr<'a>, goal: &mut ProofState) -> Result<(), Fault> {
        let stated = self.normal_type(ty)?;
        let Node::Pi(domain, body) = self.env.node(goal.current) else {
            let message = format!("the goal {} has no input", self.quote(goal.current));
            return Err(Fault::new(name.at, message));
        };
        if stated != domain && !(name.text == "_" && stated == goal.current) {
            return Err(self.mismatch(ty.at, "the goal's first input", domain, stated));
        }
        let local = self.bind(Some(name.text), domain, ty.at)?;
        goal.current = self.env.instantiate(body, local);
        goal.changes.push(Change::Introduced(local));
        goal.names.drain(..goal.names.len().min(1));
        Ok(())
    }

    fn reduce(
        &mut self,
        step: Written<'_, 'a>,
        next: Option<&Expr<'a>>,
        blocks: &[GoalBlock<'a>],
        goal: &mut ProofState<'a>,
    ) -> Result<(), Fault> {
        let written = next.into_iter().chain(blocks.iter().map(|block| &block.goal));
        let stated = written.map(|each| self.normal_type(each)).collect::<Result<Vec<_>, _>>()?;
        let step = Written { stated: (!stated.is_empty()).then_some(&stated), ..step };
        let reduction = self.reduction(&step, goal.current, &goal.names)?;
        let mut proof = self.as_function(&reduction);
        match (&reduction.goals[..], blocks) {
            (&[left], []) => {
                (goal.current, goal.names) = (left, next.map(Expr::inputs).unwrap_or_default());
                goal.changes.push(Change::Rewritten(proof));
                return Ok(());
            }
            (&[first, second, ..], []) => {
                let (count, first, second) =
                    (reduction.goals.len(), self.quote(first), self.quote(second));
                let message = format!(
                    "this leaves {count} goals, and each needs a block: first {first}, then {second}"
                );
                return Err(Fault::new(step.at, message));
            }
            _ => {}
        }
        for block in blocks {
            let (_, proved) = self.goal_block(block)?;
            proof = self.env.app(proof, proved);
        }
        self.record(None, proof, step.at)
    }

    fn show(&mut self, written: &Expr<'a>, name: Name) -> Result<Term, Fault> {
        let (fact, rule) = (self.normal_type(written)?, self.resolve(name)?);
        let mut attempts = MAX_ATTEMPTS;
        if self.signature.equality().is_some_and(|equality| equality.subst == rule) {
            return self.rewritten_fact(fact, &mut attempts).ok_or_else(|| {
                let reason =
                    format!("no known equation turns a known fact into {}", self.quote(fact));
                refusal(written.at, attempts, reason)
            });
        }
        self.instance(rule, fact, &[], &mut attempts).ok_or_else(|| {
            refusal(written.at, attempts, self.explain_no_instance(name.text, rule, fact))
        })
    }

    fn construct(&mut self, ty: &Expr<'a>, value: &Expr<'a>, name: Name) -> Result<Term, Fault> {
        let (ty, rule) = (self.normal_type(ty)?, self.resolve(name)?);
        let built = self.term_of_type(value, ty)?;
        // The rule may be a definition or a constructed function, and the value written unfolded.
        if self.env.head(built) != self.env.head(rule) && self.normal(rule, name.at)? == rule {
            let message = format!("{} is not built by `{}`", self.quote(built), name.text);
            return Err(Fault::new(value.at, message));
        }
        Ok(built)
    }

    pub(crate) fn apply(
        &mut self,
        name: Name,
        blocks: &[GoalBlock<'a>],
        goal: Term,
    ) -> Result<Term, Fault> {
        let rule = self.resolve(name)?;
        let proved =
            blocks.iter().map(|block| self.goal_block(block)).collect::<Result<Vec<_>, _>>()?;
        let mut attempts = MAX_ATTEMPTS;
        if let Some(proof) = self.instance(rule, goal, &proved, &mut attempts) {
            return Ok(proof);
        }
        if self.signature.equality().is_some_and(|equality| equality.subst == rule)
            && let Some(proof) = self.inner(|elaborator| {
                proved
                    .iter()
                    .try_for_each(|&(_, proof)| elaborator.record(None, proof, name.at))
                    .ok()?;
                elaborator.rewritten_fact(goal, &mut attempts)
            })
        {
            return Ok(proof);
        }
        // An induction may take any of the goal's leading variables.
        let (mut rest, mut index) = (goal, 0);
        while let Node::Pi(_, body) = self.env.node(rest) {
            if index > 0
                && self.env.has_bound(body, 0)
                && let Some((hoisted, restore)) = hoist(self.env, goal, index)
                && let Some(proof) = self.instance(rule, hoisted, &proved, &mut attempts)
            {
                return Ok(self.env.app(restore, proof));
            }
            (rest, index) = (body, index + 1);
        }
        let mut reason = self.explain_no_instance(name.text, rule, goal);
        if !proved.is_empty() {
            let found: Vec<_> = proved.iter().map(|&(fact, _)| self.quote(fact)).collect();
            reason = format!("{reason}; the goal blocks prove {}", found.join(" and "));
        }
        Err(refusal(name.at, attempts, reason))
    }

    fn suffices(
        &mut self,
        written: &Expr<'a>,
        name: Name,
        goal: &mut ProofState<'a>,
    ) -> Result<(), Fault> {
        let (new, rule) = (self.normal_type(written)?, self.resolve(name)?);
        let mut attempts = MAX_ATTEMPTS;
        let Some(transport) = self.transport(rule, goal.current, new, &mut attempts) else {
            let (name, old, new) = (name.text, self.quote(goal.current), self.quote(new));
            let reason = format!(
                "no single rewrite with `{name}`, its conditions known, turns {old} into {new}"
            );
            return Err(refusal(written.at, attempts, reason));
        };
        goal.current = new;
        goal.names = written.inputs();
        goal.changes.push(Change::Rewritten(transport));
        Ok(())
    }

    fn declare(
        &mut self,
        declared: &Declare<'a>,
        may_assume: bool,
        at: usize,
    ) -> Result<(), Fault> {
        let name = declared.name.map(|name| name.text);
        match &declared.value {
            Some(value) => {
                let ty = self.normal_type(&declared.ty)?;
                let value = self.term_of_type(value, ty)?;
                self.record(name, value, at)
            }
            None if may_assume => {
                let (ty, _) = self.quantified(&declared.ty)?;
                self.bind(name, ty, at).map(drop)
            }
            None => Err(Fault::new(at, "a proof may assume nothing; a `verify` block may")),
        }
    }

    fn mismatch(&self, at: usize, what: &str, expected: Term, found: Term) -> Fault {
        let (expected, found) = (self.quote(expected), self.quote(found));
        Fault::new(at, format!("expected {what}, {expected}, found {found}"))
    }
}

fn refusal(at: usize, attempts_left: u32, reason: String) -> Fault {
    match attempts_left {
        0 => Fault::new(at, format!("the limit of {MAX_ATTEMPTS} matches a step is exceeded")),
        _ => Fault::new(at, reason),
    }
}
