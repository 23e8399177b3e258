//! Checking a script, and reading its moves off the check. All that is learned from a proof comes
//! this way, so it has the kernel's word whoever sent the script.

use peano_kernel::{Env, Term};
use peano_syntax::{TracedBlock, TracedStep, trace_proof};
use serde::Serialize;

use crate::moves::{Effect, Kind, kind_of_verb};
use crate::theory::{Calculus, Context, Entry};

/// A move of a checked proof, with the state in which it is taken.
pub struct CheckedMove {
    pub context: Context,
    pub goal: Term,
    pub kind: &'static Kind,
    pub rule: Option<Term>,
    /// The rules that a big step names.
    cited: Vec<Term>,
    /// As those of a move that search offers.
    pub results: Vec<Term>,
    /// How many steps use a rule, from this one to the end of its block.
    pub work: u32,
    /// How many steps lead to it, itself included.
    depth: u32,
    line: String,
}

/// What a reader is told of a proof, besides its script.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// One for each step.
    pub actions: Vec<String>,
    /// The most steps from the statement to a closed goal.
    pub depth: u32,
    /// The theory's rules that it uses, in order of first use.
    pub rules: Vec<String>,
}

impl Summary {
    pub fn of(calculus: &Calculus, moves: &[CheckedMove]) -> Self {
        let mut rules: Vec<String> = Vec::new();
        let named = moves.iter().flat_map(|each| each.rule.iter().chain(&each.cited));
        for rule in named.filter_map(|&rule| calculus.signature().declaration_of(rule)) {
            if !rules.contains(&rule.name) {
                rules.push(rule.name.clone());
            }
        }
        let depth = moves.iter().map(|each| each.depth).max().unwrap_or_default();
        Summary { actions: moves.iter().map(|each| each.line.clone()).collect(), depth, rules }
    }
}

/// The moves of `script` in order, if they prove the canonical `statement`.
pub fn replay(
    calculus: &Calculus,
    env: &mut Env,
    statement: &str,
    script: &str,
) -> Result<Vec<CheckedMove>, String> {
    let term = calculus.statement(env, statement).map_err(|error| error.to_string())?;
    if calculus.show(env, term) != statement {
        return Err(format!("{statement} is not in canonical form"));
    }
    let trace = trace_proof(env, calculus.signature(), term, script).map_err(|e| e.to_string())?;
    let mut reader = Reader { env, script, aliases: Vec::new(), moves: Vec::new() };
    reader.block(&trace, Context::default(), 0)?;
    Ok(reader.moves)
}

struct Reader<'a> {
    env: &'a mut Env,
    script: &'a str,
    /// The checker's proof of each fact, with the local that stands for it here.
    aliases: Vec<(Term, Term)>,
    moves: Vec<CheckedMove>,
}

impl Reader<'_> {
    fn block(
        &mut self,
        block: &TracedBlock,
        mut context: Context,
        depth: u32,
    ) -> Result<(), String> {
        let (mut goal, mut own, outer) = (block.goal, Vec::new(), self.aliases.len());
        for (step, depth) in block.steps.iter().zip(depth + 1..) {
            let rest = self.script.get(step.at..).unwrap_or_default();
            let line = rest.split('.').next().unwrap_or_default().to_owned();
            let kind = line.split_whitespace().next().and_then(kind_of_verb);
            let kind = kind.ok_or_else(|| format!("`{line}` is no move of search"))?;
            let rule = step.rule.map(|rule| self.alias(rule));
            let added = self.added(&context, kind.effect, step)?;
            let results = match (kind.effect, added) {
                (Effect::Reduce, _) if step.added.is_none() => vec![step.goal],
                (Effect::Split | Effect::Reduce, _) => {
                    step.blocks.iter().map(|inner| inner.goal).collect()
                }
                (Effect::AddFact, Some(Entry::Fact { claim, .. })) => vec![claim],
                (Effect::AddObject, Some(entry)) => vec![entry.term()],
                _ => vec![step.goal],
            };
            own.push(self.moves.len());
            let (state, work) = (context.clone(), 0);
            self.moves.push(CheckedMove {
                context: state,
                goal,
                kind,
                rule,
                cited: step.cited.clone(),
                results,
                work,
                depth,
                line,
            });
            for inner in &step.blocks {
                self.block(inner, context.clone(), depth)?;
            }
            (context, goal) =
                (added.map_or(context.clone(), |entry| context.with(entry)), step.goal);
        }
        let (mut work, mut end) = (0, self.moves.len());
        for start in own.into_iter().rev() {
            work += self.moves[start..end]
                .iter()
                .filter(|each| each.kind.effect != Effect::Introduce)
                .count() as u32;
            (self.moves[start].work, end) = (work, start);
        }
        self.aliases.truncate(outer);
        Ok(())
    }

    /// A fact that is known already is the same entry again.
    fn added(
        &mut self,
        context: &Context,
        effect: Effect,
        step: &TracedStep,
    ) -> Result<Option<Entry>, String> {
        let Some((value, ty)) = step.added else { return Ok(None) };
        let entry = match effect {
            Effect::Replace | Effect::Split | Effect::Reduce => return Ok(None),
            Effect::Introduce => Entry::of(self.env, value),
            Effect::AddFact => {
                Entry::Fact { claim: ty, proof: self.env.local(context.entries.len() as u32, ty) }
            }
            Effect::AddObject => {
                Entry::Object(self.env.normalise(value).map_err(|error| format!("{error:?}"))?)
            }
        };
        let Entry::Fact { claim, proof } = entry else { return Ok(Some(entry)) };
        let proof =
            context.facts().find(|&(known, _)| known == claim).map_or(proof, |(_, old)| old);
        self.aliases.push((value, proof));
        Ok(Some(Entry::Fact { claim, proof }))
    }

    fn alias(&self, rule: Term) -> Term {
        self.aliases
            .iter()
            .rev()
            .find(|&&(value, _)| value == rule)
            .map_or(rule, |&(_, local)| local)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{NAT, ZERO_ADD, ZERO_ADD_PROOF, engine};

    #[test]
    fn moves_come_in_order_with_the_work_that_is_left_in_their_block() {
        let calculus = engine(NAT).calculus;
        let moves = replay(&calculus, &mut calculus.workspace(), ZERO_ADD, ZERO_ADD_PROOF).unwrap();
        let steps: Vec<_> =
            moves.iter().map(|it| (it.kind.verb, it.work, it.results.len())).collect();
        let (intro, apply, suffices) = ("intro", "apply", "suffices");
        assert_eq!(
            steps,
            [
                (apply, 4, 2),
                (apply, 1, 0),
                (intro, 2, 1),
                (intro, 2, 1),
                (suffices, 2, 1),
                (suffices, 1, 1)
            ]
        );
        let summary = Summary::of(&calculus, &moves);
        assert_eq!((summary.depth, &*summary.actions[1]), (5, "apply +_z"));
        assert_eq!(summary.rules, ["nat_ind", "+_z", "+_s"]);
    }

    #[test]
    fn false_unfinished_and_misstated_proofs_are_refused() {
        let calculus = engine(NAT).calculus;
        let refusal = |statement, script: &str| {
            replay(&calculus, &mut calculus.workspace(), statement, script).err()
        };
        assert!(refusal(ZERO_ADD, "intro a : nat. apply +_z.").is_some());
        assert!(refusal(ZERO_ADD, "intro a : nat.").is_some());
        assert!(refusal(ZERO_ADD, &ZERO_ADD_PROOF.replace("by h1", "by +_z")).is_some());
        assert!(refusal("[('a : nat) -> (= (+ z 'a) z)]", ZERO_ADD_PROOF).is_some());
        let renamed = refusal("[('x : nat) -> (= (+ z 'x) 'x)]", ZERO_ADD_PROOF);
        assert!(renamed.unwrap().ends_with("is not in canonical form"));
    }
}
