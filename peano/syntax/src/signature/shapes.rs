//! Reading roles off the shapes of axioms. A datatype or a function gets
//! its roles in the same way as a theory that states such rules by hand, and none gets more than
//! is stated: with induction alone, constructors may collide.

use peano_kernel::{Env, Equality, Node, Term};
use rustc_hash::FxHashMap;

use super::clause::Clause;
use super::declaration::{Declaration, Role};
use super::program::{Body, Program};
use super::roles::{Constructs, Generated, Roles, Test};
use crate::tactic::{Equation, Pattern, Terms};

/// Laws should rewrite a function with an accumulator into the plainer ones that specify it, so it
/// stands so many levels above what it calls.
const ACCUMULATING: u32 = 4;

impl Roles {
    pub(super) fn new(
        env: &Env,
        declarations: &[Declaration],
        program: &Program,
        (equality, is_variable): (&Equality, &dyn Fn(Term) -> bool),
    ) -> Self {
        let is_axiom = |(place, declared): &(usize, &Declaration)| {
            let is_arithmetic = program.integers().is_some_and(|i| i.declarations.contains(place));
            declared.role == Role::Assumed && declared.is_proof && !is_arithmetic
        };
        let axioms = declarations.iter().enumerate().filter(is_axiom);
        let axioms: Vec<Clause> =
            axioms.map(|(_, each)| Clause::new(env, each.constant, each.ty, is_variable)).collect();
        let types: FxHashMap<Term, Term> =
            declarations.iter().map(|d| (d.constant, d.ty)).collect();

        let mut roles = Roles::default();
        for datatype in program.datatypes() {
            let constructors = datatype.constructors.iter().map(|each| each.constant).collect();
            let (induction, cases) = (datatype.induction, datatype.cases);
            roles.add_sort(
                env,
                &types,
                datatype.sort,
                Generated { constructors, induction, cases, is_free: true },
            );
        }
        for axiom in &axioms {
            roles.read_induction(env, &types, axiom);
            roles.read_absurdity(env, axiom);
        }
        for axiom in &axioms {
            let has_role = roles.read_constructor_law(env, equality, axiom).is_some()
                || roles.read_equation(env, equality, program, axiom).is_some();
            roles.rules.extend(has_role.then_some(axiom.proof));
        }
        let by_proof: FxHashMap<Term, &Clause> =
            axioms.iter().map(|each| (each.proof, each)).collect();
        roles.read_tests(env, equality, program, &by_proof);
        roles.settle_freeness();
        for declared in declarations {
            roles.settle_height(env, declared.constant);
        }
        roles
    }

    fn add_sort(
        &mut self,
        env: &Env,
        types: &FxHashMap<Term, Term>,
        sort: Term,
        generated: Generated,
    ) {
        for &constant in &generated.constructors {
            let fields = Clause::new(env, constant, types[&constant], |_| true).inputs;
            let injective = vec![None; fields.len()];
            self.constructors.insert(constant, Constructs { sort, fields, injective });
        }
        self.rules.push(generated.cases);
        self.sorts.insert(sort, generated);
    }

    /// `P` holds of each constructor applied to variables, if it holds of those; so it holds of all.
    fn read_induction(
        &mut self,
        env: &Env,
        types: &FxHashMap<Term, Term>,
        axiom: &Clause,
    ) -> Option<()> {
        let (&sort, last) = (axiom.inputs.last()?, axiom.inputs.len() - 1);
        let Node::App(motive, subject) = env.node(axiom.conclusion.term) else { return None };
        let motive = axiom.part(motive).variable(env)?;
        let is_plain =
            axiom.part(subject).variable(env) == Some(last) && axiom.premises.len() == last - 1;
        (is_plain && types.contains_key(&sort) && !self.sorts.contains_key(&sort)).then_some(())?;
        let constructor = |&premise: &usize| {
            let case = Clause::new(env, axiom.proof, axiom.inputs[premise], |_| false);
            let subject = |Pattern { term, scope }| match env.node(term) {
                Node::App(head, subject) => (env.node(head)
                    == Node::Bound((scope + premise - 1 - motive) as u32))
                .then_some(subject),
                _ => None,
            };
            let is_field =
                |term, scope| matches!(env.node(term), Node::Bound(i) if (i as usize) < scope);
            let (head, fields) = env.spine(subject(case.conclusion)?);
            let are_fields = fields.iter().enumerate().all(|(place, &field)| {
                is_field(field, case.inputs.len()) && !fields[..place].contains(&field)
            });
            let assumes_only_fields = case
                .premises
                .iter()
                .all(|&place| subject(case.input(place)).is_some_and(|term| is_field(term, place)));
            let is_exact = fields.len() + case.premises.len() == case.inputs.len();
            (types.contains_key(&head) && are_fields && assumes_only_fields && is_exact)
                .then_some(head)
        };
        let constructors = axiom.premises.iter().map(constructor).collect::<Option<_>>()?;
        let (induction, cases) = (axiom.proof, axiom.proof);
        self.add_sort(
            env,
            types,
            sort,
            Generated { constructors, induction, cases, is_free: false },
        );
        Some(())
    }

    fn read_absurdity(&mut self, env: &Env, axiom: &Clause) {
        if let ([premise], 2) = (&axiom.premises[..], axiom.inputs.len())
            && axiom.conclusion.variable(env).is_some()
            && matches!(env.node(axiom.inputs[*premise]), Node::Const(_))
        {
            self.absurdities.entry(axiom.inputs[*premise]).or_insert_with(|| axiom.clone());
            self.rules.push(axiom.proof);
        }
    }

    /// Injectivity or distinctness: its one premise equates constructors applied to distinct variables.
    fn read_constructor_law(
        &mut self,
        env: &Env,
        equality: &Equality,
        axiom: &Clause,
    ) -> Option<()> {
        let &[premise] = &axiom.premises[..] else { return None };
        let sides = Equation::of(env, equality, axiom.inputs[premise])?;
        let ((left, ours), (right, theirs)) = (env.spine(sides.left), env.spine(sides.right));
        self.constructor(left).and(self.constructor(right))?;
        let variables =
            ours.iter().chain(&theirs).map(|&field| axiom.input(premise).with(field).variable(env));
        let variables: Vec<usize> = variables.collect::<Option<_>>()?;
        let anything = axiom.conclusion.variable(env).filter(|input| !variables.contains(input));
        let is_determined =
            |input| input == premise || variables.contains(&input) || anything == Some(input);
        let count = variables.len() + 1 + anything.iter().len();
        (count == axiom.inputs.len() && (0..count).all(is_determined)).then_some(())?;
        if left != right {
            (anything.is_some() || self.absurdities.contains_key(&axiom.conclusion.term))
                .then_some(())?;
            self.clashes.entry((left, right)).or_insert_with(|| axiom.clone());
            return Some(());
        }
        let equal = Equation::of(env, equality, axiom.conclusion.term)?;
        let pair = [axiom.part(equal.left).variable(env)?, axiom.part(equal.right).variable(env)?];
        let field = (0..ours.len()).find(|&i| [variables[i], variables[ours.len() + i]] == pair)?;
        self.constructors.get_mut(&left)?.injective[field].get_or_insert_with(|| axiom.clone());
        Some(())
    }

    fn read_equation(
        &mut self,
        env: &Env,
        equality: &Equality,
        program: &Program,
        axiom: &Clause,
    ) -> Option<()> {
        let Equation { left, right, .. } = Equation::of(env, equality, axiom.conclusion.term)?;
        let (head, arguments) = env.spine(left);
        let is_own = match program.function(head) {
            Some(function) => {
                matches!(function.body, Body::Cases(_)) && function.rules.contains(&axiom.proof)
            }
            None => {
                let is_variable = |&argument: &Term| axiom.part(argument).variable(env).is_some();
                let is_law =
                    arguments.iter().all(is_variable) && env.any_part(right, |part| part == head);
                let is_arithmetic =
                    program.integers().is_some_and(|all| all.operations().contains(&head));
                matches!(env.node(head), Node::Const(_))
                    && !(is_law || is_arithmetic || self.constructors.contains_key(&head))
                    && arguments.iter().all(|&argument| self.is_pattern(env, argument))
                    && self.is_determined(env, equality, axiom, left)
            }
        };
        is_own.then(|| self.definitions.entry(head).or_default().equations.push(axiom.clone()))
    }

    fn is_pattern(&self, env: &Env, term: Term) -> bool {
        let (head, fields) = env.spine(term);
        matches!(env.node(term), Node::Bound(_))
            || (self.constructors.contains_key(&head)
                && fields.iter().all(|&field| self.is_pattern(env, field)))
    }

    /// The left side and the patterns of the guards give every variable a value.
    fn is_determined(&self, env: &Env, equality: &Equality, axiom: &Clause, left: Term) -> bool {
        let guards = axiom.premises.iter().filter_map(|&premise| {
            let pattern = Equation::of(env, equality, axiom.inputs[premise])?.right;
            self.is_pattern(env, pattern).then(|| axiom.input(premise).with(pattern))
        });
        let patterns: Vec<Pattern> = guards.chain([axiom.part(left)]).collect();
        let is_bound = |input| patterns.iter().any(|pattern| pattern.mentions(env, input));
        (0..axiom.inputs.len()).all(|input| axiom.premises.contains(&input) || is_bound(input))
    }

    fn read_tests(
        &mut self,
        env: &Env,
        equality: &Equality,
        program: &Program,
        axioms: &FxHashMap<Term, &Clause>,
    ) {
        for function in program.functions() {
            let Body::Test { value: yes, proposition } = function.body else { continue };
            let values =
                program.datatype(function.result).into_iter().flat_map(|d| &d.constructors);
            let Some(no) = values.map(|each| each.constant).find(|&other| other != yes) else {
                continue;
            };
            let compared = Equation::of(env, equality, proposition);
            let compared =
                compared.filter(|sides| function.parameters == [sides.left, sides.right]);
            if let Some(sides) = compared {
                self.equality_tests.entry(sides.ty).or_insert(function.constant);
            }
            let [introduction, elimination] =
                [0, 1].map(|rule| axioms[&function.rules[rule]].clone());
            self.tests.insert(
                function.constant,
                Test { yes, no, introduction, elimination, is_equality: compared.is_some() },
            );
            self.rules.extend(&function.rules);
        }
    }

    fn settle_freeness(&mut self) {
        let mut sorts = std::mem::take(&mut self.sorts);
        for Generated { constructors, is_free, .. } in
            sorts.values_mut().filter(|sort| !sort.is_free)
        {
            *is_free = constructors.iter().enumerate().all(|(place, one)| {
                self.constructors[one].injective.iter().all(Option::is_some)
                    && constructors[..place].iter().all(|&other| self.are_distinct(*one, other))
            });
        }
        self.sorts = sorts;
    }

    /// A function that is met again while its height is being found is recursive.
    fn settle_height(&mut self, env: &Env, function: Term) -> u32 {
        const PENDING: u32 = u32::MAX;
        let Some(defined) = self.definitions.get_mut(&function) else { return 0 };
        match defined.height {
            0 => defined.height = PENDING,
            PENDING => {
                defined.is_recursive = true;
                return 0;
            }
            known => return known,
        }
        let mut called = Vec::new();
        for equation in &defined.equations {
            let Node::App(_, right) = env.node(equation.conclusion.term) else { continue };
            for part in
                equation.premises.iter().map(|&premise| equation.inputs[premise]).chain([right])
            {
                env.any_part(part, |inner| {
                    called.extend(matches!(env.node(inner), Node::Const(_)).then_some(inner));
                    false
                });
            }
        }
        let step =
            if defined.equations.iter().any(|it| accumulates(env, it)) { ACCUMULATING } else { 1 };
        let height = step
            + called.into_iter().map(|callee| self.settle_height(env, callee)).max().unwrap_or(0);
        self.definitions.entry(function).and_modify(|defined| defined.height = height);
        height
    }
}

/// Whether an equation's recursive call builds on a variable that its left side has in that place.
fn accumulates(env: &Env, equation: &Clause) -> bool {
    let [.., left, right] = env.spine(equation.conclusion.term).1[..] else { return false };
    let (function, before) = env.spine(left);
    let grows = |(&old, new): (&Term, Term)| {
        matches!(env.node(old), Node::Bound(_)) && new != old && env.any_part(new, |it| it == old)
    };
    env.any_part(right, |part| {
        env.head(part) == function && before.iter().zip(env.spine(part).1).any(grows)
    })
}
