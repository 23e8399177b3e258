//! `declare-datatype` and `declare-datatypes`, in the forms of versions 2.6 and 2.5.

use super::scope::Scope;
use super::sorts::arity;
use crate::read::smtlib::limits::Read;
use crate::read::smtlib::problem::{Declaration, FamilyKind, Kind, Sort};
use crate::read::smtlib::sexpr::Sexpr;

const CONSTRUCTOR: &str = "a constructor, (NAME (SELECTOR SORT) ...)";

impl<'a> Scope<'a> {
    pub fn declare_datatype(&mut self, name: &Sexpr<'a>, body: &Sexpr<'a>) -> Read<()> {
        let constructors = self.under_par(body)?.list("a list of constructors")?;
        let family = self.declare_sort(name, self.parameters.len())?;
        self.open_family = Some(family);
        self.constructors(family, body, constructors)
    }

    pub fn declare_datatypes(&mut self, heads: &Sexpr<'a>, bodies: &Sexpr<'a>) -> Read<()> {
        let names = heads.list("a list of sorts, each (NAME ARITY)")?;
        let definitions = bodies.list("a list of datatypes")?;
        self.open_family = Some(self.problem.sorts.families.len());
        if names.iter().all(|name| name.as_symbol().is_some()) {
            return self.declare_older_datatypes(heads, definitions);
        }
        if names.len() != definitions.len() {
            let (named, given) = (names.len(), definitions.len());
            return Err(bodies.fault(format!("{named} sorts are named, and {given} are defined")));
        }
        let mut families = Vec::new();
        for head in names {
            let [name, count] = head.tuple("(NAME ARITY)")?;
            families.push((self.declare_sort(name, arity(count)?)?, arity(count)?));
        }
        for ((family, arity), body) in families.into_iter().zip(definitions) {
            let constructors = self.under_par(body)?.list("a list of constructors")?;
            if self.parameters.len() != arity {
                let bound = self.parameters.len();
                return Err(body.fault(format!("its arity is {arity}, and `par` binds {bound}")));
            }
            self.constructors(family, body, constructors)?;
        }
        Ok(())
    }

    /// `(declare-datatypes (PARAMETER ...) ((NAME CONSTRUCTOR ...) ...))`
    fn declare_older_datatypes(
        &mut self,
        parameters: &Sexpr<'a>,
        bodies: &[Sexpr<'a>],
    ) -> Read<()> {
        self.open_parameters(parameters)?;
        let (parameters, mut declared) = (self.parameter_sorts(), Vec::new());
        for body in bodies {
            let Some([name, constructors @ ..]) = body.as_list() else {
                return Err(body.malformed("(NAME CONSTRUCTOR ...)"));
            };
            let family = self.declare_sort(name, parameters.len())?;
            declared.push((family, body, constructors));
            // Here the bare name stands for the sort at its own parameters.
            if !parameters.is_empty() {
                let sort = self.problem.sorts.apply(family, parameters.clone());
                self.parameters.push((name.symbol("a name")?, sort));
            }
        }
        declared
            .into_iter()
            .try_for_each(|(family, body, all)| self.constructors(family, body, all))
    }

    fn constructors(&mut self, family: usize, body: &Sexpr<'a>, written: &[Sexpr<'a>]) -> Read<()> {
        if written.is_empty() {
            return Err(body.fault("a datatype needs a constructor"));
        }
        let arity = self.problem.sorts.families[family].arity;
        let parameters: Vec<_> = self.parameters[..arity].iter().map(|&(_, sort)| sort).collect();
        let datatype = self.problem.sorts.apply(family, parameters.clone());
        let declaration = |name: &Sexpr, kind, inputs, output| -> Read<Declaration> {
            let (at, name) = (name.at, name.symbol("a name")?.to_owned());
            Ok(Declaration { name, at, kind, parameters: parameters.clone(), inputs, output })
        };
        let first = self.problem.symbols.declarations.len();
        let mut all_fields = Vec::new();
        for constructor in written {
            let parts = constructor.as_list().unwrap_or(std::slice::from_ref(constructor));
            let (name, fields) =
                parts.split_first().ok_or_else(|| constructor.malformed(CONSTRUCTOR))?;
            let (mut selectors, mut inputs) = (Vec::new(), Vec::new());
            for field in fields {
                let [selector, sort] = field.tuple("a field, (SELECTOR SORT)")?;
                selectors.push(selector);
                inputs.push(self.sort(sort)?);
            }
            self.declare(name, declaration(name, Kind::Constructor, inputs.clone(), datatype)?)?;
            all_fields.push((name, selectors, inputs));
        }
        self.problem.sorts.families[family].kind =
            FamilyKind::Datatype(first..first + written.len());
        for (constructor, (name, selectors, inputs)) in (first..).zip(all_fields) {
            for (field, (selector, sort)) in selectors.into_iter().zip(inputs).enumerate() {
                let kind = Kind::Selector { constructor, field };
                self.declare(selector, declaration(selector, kind, vec![datatype], sort)?)?;
            }
            let kind = Kind::Tester { constructor };
            let mut tester = declaration(name, kind, vec![datatype], Sort::BOOL)?;
            tester.name.insert_str(0, "is-");
            self.testers.insert(constructor, self.problem.symbols.declare(tester));
        }
        Ok(())
    }
}
