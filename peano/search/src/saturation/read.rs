//! Reading premises and goals as Horn clauses. What is not first-order and Horn reads as `None`.

use std::sync::Arc;

use peano_kernel::{Env, Equality, Node, Term};
use peano_syntax::{Equation, Terms};

use super::fact::{Fact, Origin};
use super::symbols::{FIRST_VARIABLE, Meaning, Symbols};
use super::term::{Cell, MAX_SIZE, MAX_VARIABLES, arguments, canonical, close, sides, terms};

/// A statement with a local for each of its inputs.
#[derive(Clone)]
pub struct Opened {
    pub inputs: Vec<Term>,
    pub conclusion: Term,
}

impl Opened {
    /// `statement` is in normal form. Its locals are numbered from `first`.
    pub fn new(env: &mut Env, statement: Term, first: u32) -> Self {
        let (mut inputs, mut conclusion) = (Vec::new(), statement);
        while let Node::Pi(domain, body) = env.node(conclusion) {
            let local = env.local(first + inputs.len() as u32, domain);
            inputs.push(local);
            conclusion = env.instantiate(body, local);
        }
        Opened { inputs, conclusion }
    }

    pub fn hypotheses(&self, env: &mut Env) -> Vec<Term> {
        self.inputs.iter().copied().filter(|&input| is_hypothesis(env, input)).collect()
    }
}

pub fn is_hypothesis(env: &mut Env, local: Term) -> bool {
    env.is_proposition(env.type_of_local(local))
}

/// A goal as clauses, in which its variables are constants.
pub struct Problem {
    pub hypotheses: Vec<Arc<Fact>>,
    pub goal: Arc<Fact>,
    /// They name its compound terms, so that facts about those are light and are chosen early.
    pub definitions: Vec<Arc<Fact>>,
}

pub struct Reader<'a> {
    pub env: &'a mut Env,
    pub equality: Option<Equality>,
    pub symbols: &'a mut Symbols,
}

impl Reader<'_> {
    /// What the constant or the local `proof` proves.
    pub fn rule(&mut self, proof: Term, hypotheses: u64) -> Option<Arc<Fact>> {
        let statement = self.env.infer(proof).ok()?;
        if self.env.size(statement) as usize > MAX_SIZE {
            return None;
        }
        let opened = Opened::new(self.env, statement, FIRST_VARIABLE);
        let conditions = opened.hypotheses(self.env);
        let variables: Vec<_> =
            opened.inputs.iter().copied().filter(|input| !conditions.contains(input)).collect();
        let is_plain = |&it: &Term| self.env.locals(self.env.type_of_local(it)) <= FIRST_VARIABLE;
        if variables.len() > MAX_VARIABLES || !variables.iter().all(is_plain) {
            return None;
        }
        let mut cells = Vec::new();
        self.literal(opened.conclusion, &variables, &mut cells)?;
        for condition in conditions {
            self.literal(self.env.type_of_local(condition), &variables, &mut cells)?;
        }
        Some(Fact::given(canonical(&[&cells]), hypotheses, Origin::Rule(proof)))
    }

    pub fn problem(&mut self, number: usize, goal: &Opened) -> Option<Problem> {
        let mark = self.symbols.cell(Meaning::Mark(number), Vec::new(), Cell::TRUE.sort())?;
        let mut cells = vec![mark, Cell::TRUE];
        self.literal(goal.conclusion, &[], &mut cells)?;
        let numbered = goal.hypotheses(self.env).into_iter().zip(0..u64::BITS);
        let hypotheses: Vec<_> = numbered.filter_map(|(it, n)| self.rule(it, 1 << n)).collect();
        let mut definitions = Vec::new();
        for term in terms(&cells).chain(hypotheses.iter().flat_map(|it| terms(&it.cells))) {
            self.name(term, &mut definitions);
        }
        Some(Problem { hypotheses, goal: Fact::given(cells, 0, Origin::Goal), definitions })
    }

    /// A constant for `term`, if it has no variables and is no atom. Its parts get one as well.
    fn name(&mut self, term: &[Cell], definitions: &mut Vec<Arc<Fact>>) -> Option<Cell> {
        if let &[leaf] = term {
            return (!leaf.is_variable()).then_some(leaf);
        }
        let parts: Vec<_> = arguments(term).map(|part| self.name(part, definitions)).collect();
        let mut cells = vec![term[0]];
        cells.extend(parts.into_iter().collect::<Option<Vec<_>>>()?);
        close(&mut cells, 0)?;
        let sort = Some(term[0].sort()).filter(|&sort| sort != Cell::TRUE.sort())?;
        let name = self.symbols.cell(Meaning::Name(term.to_vec()), Vec::new(), sort)?;
        if definitions.iter().all(|known| sides(&known.cells).1 != [name]) {
            cells.push(name);
            definitions.push(Fact::given(cells, 0, Origin::Definition));
        }
        Some(name)
    }

    fn literal(&mut self, claim: Term, variables: &[Term], out: &mut Vec<Cell>) -> Option<()> {
        if self.env.size(claim) as usize > MAX_SIZE {
            return None;
        }
        match self.equality.and_then(|equality| Equation::of(self.env, &equality, claim)) {
            Some(Equation { left, right, .. }) => {
                self.term(left, variables, out)?;
                self.term(right, variables, out)
            }
            None if variables.contains(&claim) => None,
            None => {
                self.application(claim, Env::KIND, variables, out)?;
                out.push(Cell::TRUE);
                Some(())
            }
        }
    }

    fn term(&mut self, term: Term, variables: &[Term], out: &mut Vec<Cell>) -> Option<()> {
        let ty = self.env.infer(term).ok().filter(|&ty| ty != Env::KIND)?;
        match variables.iter().position(|&variable| variable == term) {
            Some(number) => out.push(Cell::variable(number, self.symbols.sort(ty)?)),
            None => self.application(term, ty, variables, out)?,
        }
        Some(())
    }

    fn application(
        &mut self,
        term: Term,
        ty: Term,
        variables: &[Term],
        out: &mut Vec<Cell>,
    ) -> Option<()> {
        let ((head, parts), start) = (self.env.spine(term), out.len());
        let meaning = match self.env.node(head) {
            Node::Const(_) => Meaning::Constant(head),
            Node::Local(number, _) if number < FIRST_VARIABLE => Meaning::Local(head),
            _ => return None,
        };
        out.push(Cell::TRUE);
        parts.into_iter().try_for_each(|part| self.term(part, variables, out))?;
        let inputs = terms(&out[start + 1..]).map(|part| part[0].sort()).collect();
        let sort = (self.env.locals(ty) <= FIRST_VARIABLE).then(|| self.symbols.sort(ty))??;
        out[start] = self.symbols.cell(meaning, inputs, sort)?;
        close(out, start)
    }
}
