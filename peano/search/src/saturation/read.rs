//! Reading premises and goals as first-order rules. What does not fit reads as `None`.

use std::sync::Arc;

use peano_kernel::{Env, Equality, Node, Term};
use peano_syntax::{Equation, Terms};

use super::fact::{Fact, Origin};
use super::rules::{Elimination, Reduction, Rules};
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

    pub fn statement(&self, env: &mut Env) -> Term {
        env.foralls(&self.inputs, self.conclusion)
    }

    pub fn hypotheses(&self, env: &mut Env) -> Vec<Term> {
        self.inputs.iter().copied().filter(|&input| is_hypothesis(env, input)).collect()
    }

    /// What its hypotheses say.
    pub fn premises(&self, env: &mut Env) -> Vec<Term> {
        self.hypotheses(env).into_iter().map(|local| env.type_of_local(local)).collect()
    }

    fn variables(&self, env: &mut Env) -> Vec<Term> {
        self.inputs.iter().copied().filter(|&input| !is_hypothesis(env, input)).collect()
    }

    /// Its conclusion, if that is a variable which occurs elsewhere only to end a premise.
    pub fn result(&self, env: &mut Env) -> Option<Term> {
        let result = Some(self.conclusion).filter(|it| self.inputs.contains(it))?;
        let mut premises = self.premises(env).into_iter();
        let fits = premises.all(|it| !mentions(env, it, result) || is_branch(env, it, result));
        fits.then_some(result)
    }
}

pub fn is_hypothesis(env: &mut Env, local: Term) -> bool {
    env.is_proposition(env.type_of_local(local))
}

fn mentions(env: &Env, term: Term, local: Term) -> bool {
    env.any_part(term, |part| part == local)
}

fn is_arrow(env: &Env, term: Term) -> bool {
    matches!(env.node(term), Node::Pi(..))
}

fn is_branch(env: &Env, premise: Term, result: Term) -> bool {
    matches!(env.node(premise), Node::Pi(domain, body)
        if !mentions(env, domain, result) && (body == result || is_branch(env, body, result)))
}

/// A goal in which its variables are constants.
pub struct Problem {
    /// What its hypotheses say.
    pub rules: Rules,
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
    /// Adds what `statement` says, which follows from the constant or the local `proof`.
    pub fn read(&mut self, (proof, statement): (Term, Term), hypotheses: u64, rules: &mut Rules) {
        if self.env.size(statement) as usize > MAX_SIZE {
            return;
        }
        let opened = Opened::new(self.env, statement, FIRST_VARIABLE);
        if opened.result(self.env).is_some() {
            rules.eliminations.extend(self.elimination(proof, &opened, hypotheses).map(Arc::new));
            return;
        }
        let (variables, premises) = (opened.variables(self.env), opened.premises(self.env));
        let Some(conclusion) = self.literals(&[opened.conclusion], &variables) else { return };
        let conditions = self.literals(&premises, &variables);
        let is_horn = !premises.iter().any(|&it| is_arrow(self.env, it));
        rules.clauses.extend(conditions.as_ref().map(|conditions| {
            Fact::given(canonical(&[&conclusion, conditions]), hypotheses, Origin::Rule(proof))
        }));
        if !premises.is_empty()
            && variables.iter().all(|&it| mentions(self.env, opened.conclusion, it))
        {
            let conditions = conditions.filter(|_| is_horn);
            let reduction =
                Reduction { proof, hypotheses, conclusion, variables, premises, conditions };
            rules.reductions.push(Arc::new(reduction));
        }
    }

    fn elimination(&mut self, proof: Term, rule: &Opened, hypotheses: u64) -> Option<Elimination> {
        let (result, mut variables) = (rule.conclusion, rule.variables(self.env));
        variables.retain(|&variable| variable != result);
        let premises = rule.premises(self.env).into_iter();
        let (branches, conditions): (Vec<_>, Vec<_>) =
            premises.partition(|&premise| is_branch(self.env, premise, result));
        let mut cells = vec![Cell::TRUE];
        variables.iter().try_for_each(|&variable| self.term(variable, &variables, &mut cells))?;
        let inputs = cells[1..].iter().map(|cell| cell.sort()).collect();
        let meaning = Meaning::Trigger(rule.statement(self.env));
        cells[0] = self.symbols.cell(meaning, inputs, Cell::TRUE.sort())?;
        close(&mut cells, 0)?;
        cells.push(Cell::TRUE);
        cells.extend(self.literals(&conditions, &variables)?);
        let assumed = |&branch: &Term| {
            let opened = Opened::new(self.env, branch, FIRST_VARIABLE + rule.inputs.len() as u32);
            let all = [variables.clone(), opened.variables(self.env)].concat();
            let premises = opened.premises(self.env);
            self.literals(&premises, &all)
        };
        let assumptions = branches.iter().filter_map(assumed).collect();
        let trigger = Fact::given(cells, hypotheses, Origin::Goal);
        Some(Elimination { proof, trigger, variables, result, branches, assumptions })
    }

    pub fn problem(&mut self, number: usize, goal: &Opened) -> Option<Problem> {
        let mark = self.symbols.cell(Meaning::Mark(number), Vec::new(), Cell::TRUE.sort())?;
        let cells = [vec![mark, Cell::TRUE], self.literals(&[goal.conclusion], &[])?].concat();
        let (mut rules, mut definitions) = (Rules::default(), Vec::new());
        for (local, bit) in goal.hypotheses(self.env).into_iter().zip(0..u64::BITS) {
            let claim = self.env.type_of_local(local);
            if is_arrow(self.env, claim) {
                self.read((local, claim), 1 << bit, &mut rules);
            }
            // As a whole an implication is an atom too, and meets a premise that has its very form.
            let whole = self.literals(&[claim], &[]);
            rules.clauses.extend(whole.map(|it| Fact::given(it, 1 << bit, Origin::Known(local))));
        }
        for term in terms(&cells).chain(rules.clauses.iter().flat_map(|it| terms(&it.cells))) {
            self.name(term, &mut definitions);
        }
        Some(Problem { rules, goal: Fact::given(cells, 0, Origin::Goal), definitions })
    }

    /// A constant for `term`, if it has no variables and is no formula. Its parts get one as well.
    fn name(&mut self, term: &[Cell], definitions: &mut Vec<Arc<Fact>>) -> Option<Cell> {
        if let &[leaf] = term {
            return (!leaf.is_variable()).then_some(leaf);
        }
        let parts: Vec<_> = arguments(term).map(|part| self.name(part, definitions)).collect();
        let mut cells = vec![term[0]];
        cells.extend(parts.into_iter().collect::<Option<Vec<_>>>()?);
        close(&mut cells, 0)?;
        let name = self.symbols.name(term)?;
        if definitions.iter().all(|known| sides(&known.cells).1 != [name]) {
            cells.push(name);
            definitions.push(Fact::given(cells, 0, Origin::Definition));
        }
        Some(name)
    }

    /// The two sides of each claim. An implication counts as an atom.
    fn literals(&mut self, claims: &[Term], variables: &[Term]) -> Option<Vec<Cell>> {
        let is_plain = |&it: &Term| self.env.locals(self.env.type_of_local(it)) <= FIRST_VARIABLE;
        (variables.len() <= MAX_VARIABLES && variables.iter().all(is_plain)).then_some(())?;
        let mut cells = Vec::new();
        for &claim in claims {
            match self.equality.and_then(|equality| Equation::of(self.env, &equality, claim)) {
                _ if self.env.size(claim) as usize > MAX_SIZE => return None,
                Some(Equation { left, right, .. }) => {
                    self.term(left, variables, &mut cells)?;
                    self.term(right, variables, &mut cells)?;
                }
                None => {
                    self.application(claim, Env::KIND, variables, &mut cells)?;
                    cells.push(Cell::TRUE);
                }
            }
        }
        Some(cells)
    }

    fn term(&mut self, term: Term, variables: &[Term], out: &mut Vec<Cell>) -> Option<()> {
        let ty = self.env.infer(term).ok().filter(|&ty| ty != Env::KIND)?;
        match variables.iter().position(|&variable| variable == term) {
            Some(number) => out.push(Cell::variable(number, self.symbols.sort(self.env, ty)?)),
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
        let (head, parts) = match self.env.node(term) {
            Node::Pi(..) | Node::Lam(..) => lifted(self.env, term),
            _ => (self.env.head(term), self.env.spine(term).1.to_vec()),
        };
        let meaning = match self.env.locals(head) {
            0 => Meaning::Constant(head),
            1..=FIRST_VARIABLE => Meaning::Local(head),
            _ => return None,
        };
        let start = out.len();
        out.push(Cell::TRUE);
        parts.into_iter().try_for_each(|part| self.term(part, variables, out))?;
        let inputs = terms(&out[start + 1..]).map(|part| part[0].sort()).collect();
        let sort =
            (self.env.locals(ty) <= FIRST_VARIABLE).then(|| self.symbols.sort(self.env, ty))??;
        out[start] = self.symbols.cell(meaning, inputs, sort)?;
        close(out, start)
    }
}

/// A term that binds a variable, as a function of its largest arguments in which that is absent.
fn lifted(env: &mut Env, term: Term) -> (Term, Vec<Term>) {
    fn lift(env: &mut Env, term: Term, parts: &mut Vec<(Term, Term)>) -> Term {
        match env.node(term) {
            Node::App(function, argument) => {
                let function = lift(env, function, parts);
                let ty = (env.loose(argument) == 0).then(|| env.infer(argument).ok()).flatten();
                let argument = match ty.filter(|&ty| ty != Env::TYPE) {
                    Some(ty) => {
                        let local = env.local(4 * FIRST_VARIABLE + parts.len() as u32, ty);
                        parts.push((local, argument));
                        local
                    }
                    None => lift(env, argument, parts),
                };
                env.app(function, argument)
            }
            Node::Pi(domain, body) => {
                let (domain, body) = (lift(env, domain, parts), lift(env, body, parts));
                env.pi(domain, body)
            }
            Node::Lam(domain, body) => {
                let body = lift(env, body, parts);
                env.lam(domain, body)
            }
            _ => term,
        }
    }
    let mut parts = Vec::new();
    let body = lift(env, term, &mut parts);
    let (locals, arguments): (Vec<_>, _) = parts.into_iter().unzip();
    (env.lambdas(&locals, body), arguments)
}
