import Lemmata.Front.Terms

/-! Propositions as the engine's statements, and functions as its equations. -/

open Lean Meta

namespace Lemmata.Front

/-- For all values of the variables, the hypotheses imply that the two sides are equal. -/
structure Statement where
  variables : Array (String × Tree) := #[]
  hypotheses : Array Statement := #[]
  left : Tree
  right : Tree
  deriving Inhabited

partial def Statement.json (statement : Statement) : Json := json% {
  variables : $(statement.variables),
  hypotheses : $(statement.hypotheses.map json),
  left : $(statement.left.json), right : $(statement.right.json) }

partial def Statement.ofJson (json : Json) : Except String Statement := do
  let variables ← json.getObjValAs? (Array (String × Json)) "variables"
  return {
    variables := variables.map fun (name, sort) => (name, .ofJson sort)
    hypotheses := ← (← json.getObjValAs? (Array Json) "hypotheses").mapM ofJson
    left := .ofJson (← json.getObjVal? "left"), right := .ofJson (← json.getObjVal? "right") }

private partial def holds (value : Bool) : Tree → ReadM Statement
  | .app "not" #[test] => holds (!value) test
  | test@(.app head arguments) => do
    let isEquality := value && (← get).symbols.any fun it => it.name == head && it.kind == .same
    return if isEquality then { left := arguments[0]!, right := arguments[1]! }
      else { left := test, right := truth value }
  | test => return { left := test, right := truth value }

private def equationOf (claim : Expr) : ReadM Statement := do
  let (left, right) := sidesOf claim
  if [``true, ``false, ``True, ``False].any right.isConstOf then holds true (← termOf false claim)
  else return { left := ← termOf false left, right := ← termOf false right }

/-- `claim` as a law of `coreQuantifiers` puts it. -/
def quantified? (claim : Expr) : MetaM (Option Expr) := do
  let env ← getEnv
  (coreQuantifiers.filter env.contains).findSomeM? fun law => do
    let some equation ← equationFrom? law claim | return none
    return if equation.isLambda then none else equation.appArg!

partial def conjuncts (claim : Expr) : Array Expr :=
  match claim.consumeMData.and? with
  | some (first, second) => conjuncts first ++ conjuncts second
  | none => #[claim.consumeMData]

mutual

/-- `inputs` are variables and hypotheses that are in the context already. With `isLenient`, one that
cannot be read is left out, which only makes the statement harder to prove. -/
partial def statementUnder (inputs : Array Expr) (claim : Expr) (isLenient := false) :
    ReadM Statement := do
  let claim := (← instantiateMVars claim).consumeMData.headBeta
  let claim := (← quantified? claim).getD claim
  if claim.isForall then
    return ← forallTelescope claim fun more rest => statementUnder (inputs ++ more) rest isLenient
  let mut (variables, hypotheses) := (#[], #[])
  for input in inputs do
    if (← isStatic input) || (← input.fvarId!.isLetVar) then continue
    let type ← instantiateMVars (← inferType input)
    let read ← attempt do
      if ← isProp type then return (#[], ← (conjuncts type).mapM hypothesisOf)
      return (#[(← variableName input.fvarId!, ← sortOf type)], #[])
    match read with
    | .ok (more, facts) => (variables, hypotheses) := (variables ++ more, hypotheses ++ facts)
    | .error construct =>
      unless isLenient && (← isProp type) do throwError construct
      note s!"a hypothesis is left out because of {construct}"
  return { ← equationOf claim with variables, hypotheses }

/-- A test is better than a rule, since it can be evaluated. -/
partial def hypothesisOf (claim : Expr) : ReadM Statement :=
  if (boundedOver? claim).isSome then equationOf claim else statementUnder #[] claim

end

/-- What is told of a symbol besides its sorts. With neither equations nor a test it is opaque. -/
structure Meaning where
  equations : Array (Array Tree × Tree) := #[]
  /-- At these arguments it has this value just if the statement holds. -/
  test : Option (Array Tree × Bool × Statement) := none
  /-- The lemmas that the equations come from, unless they are those of its definition. -/
  laws : List Name := []
  word : Option String := none

private def equationsFrom (laws : List Name) (template : Expr) : ReadM (Array (Array Tree × Tree)) :=
  laws.toArray.mapM fun law => do
    let some equation ← equationFrom? law template | throwError "`{law}`, which does not fit"
    lambdaTelescope equation fun _ parts =>
      return (← parts.getAppArgs.pop.mapM patternOf, ← termOf true parts.appArg!)

private def liftedMeaning (symbol : Symbol) : ReadM Meaning :=
  lambdaTelescope symbol.template fun inputs body => do
    let arguments ← inputs.mapM (termOf false)
    if let some (list, holdsOf) := (boundedOver? body).filter (inputs.back? == some ·.1) then
      let (item, isAll) := (holdsOf.bindingDomain!, body.isForall)
      return ← withLocalDeclD `x item fun first => do
        -- So that lemmas for Lean's automation can speak of members, as it does.
        discard <| termOf false (← mkAppM ``Membership.mem #[list, first])
        let longer ← termOf false (← mkAppM ``List.cons #[first, list])
        let empty ← termOf false (← mkAppOptM ``List.nil #[item])
        let parts := #[← termOf true (holdsOf.beta #[first]), .app symbol.name arguments]
        return { word := if isAll then "forall" else "exists", equations := #[
          (arguments.pop.push empty, truth isAll),
          (arguments.pop.push longer, .app (if isAll then "and" else "or") parts)] }
    if let .app (.app (.const ``Exists _) type) holdsOf := body then
      let denial ← withLocalDeclD `x type fun x => statementUnder #[x] (mkNot (holdsOf.beta #[x]))
      return { test := (arguments, false, denial) }
    if let .forallE _ input rest _ := body then
      if rest.hasLooseBVars || !(← isProp input) then
        return { test := (arguments, true, ← statementUnder #[] body) }
    return { equations := #[(arguments, ← termOf true body)] }

private def selectorMeaning (symbol : Symbol) (info : ProjectionFunctionInfo) : ReadM Meaning :=
  lambdaTelescope symbol.template fun inputs _ => do
    let type ← whnfD (← inferType inputs[0]!)
    let made := mkAppN (.const info.ctorName type.getAppFn.constLevels!) type.getAppArgs
    if (← findSymbol? info.ctorName type.getAppArgs).isNone then throwError "its opaque structure"
    forallTelescope (← inferType made) fun fields _ => do
      let rest := inputs.extract 1
      let patterns ← (#[mkAppN made fields] ++ rest).mapM patternOf
      return { equations := #[(patterns, ← termOf true (mkAppN fields[info.i]! rest))] }

/-- An inductive predicate holds just if the premises of some constructor do. That is a definition by
cases where each conclusion is a pattern that gives all the constructor's variables. -/
private def predicateMeaning (symbol : Symbol) (info : InductiveVal) : ReadM Meaning :=
  lambdaTelescope symbol.template fun inputs call => do
    let (parameters, indices) := (call.getAppArgs.extract 0 info.numParams, call.getAppArgs.extract info.numParams)
    let subjects ← indices.mapM (termOf false)
    let ways ← info.ctors.mapM fun name => do
      let constructor := mkAppN (.const name call.getAppFn.constLevels!) parameters
      forallTelescope (← inferType constructor) fun fields conclusion => do
        let patterns ← (conclusion.getAppArgs.extract info.numParams).mapM patternOf
        let mut premises := truth true
        for field in fields.reverse do
          if ← isProof field then premises := .app "and" #[← termOf true (← inferType field), premises]
          else if (Tree.app "" patterns).count (← variableName field.fvarId!) != 1 then
            throwError "its being an inductive predicate whose conclusions are not patterns"
        return Tree.cases subjects #[(patterns, premises), (subjects.map fun _ => .leaf "'_", truth false)]
    let values ← inputs.filterM fun each => return !(← isStatic each)
    return { equations := #[(← values.mapM (termOf false), ways.foldr (.app "or" #[·, ·]) (truth false))] }

private def constantMeaning (symbol : Symbol) : ReadM Meaning := do
  if let some (word, laws) ← coreGroup? symbol.template then
    return { equations := ← equationsFrom laws symbol.template, laws, word }
  if let some info ← getProjectionFnInfo? symbol.head then
    if info.fromClass then throwError "its type class, whose instance is not known"
    return ← selectorMeaning symbol info
  match ← getConstInfo symbol.head with
  | .defnInfo info =>
    if info.value.hasSorry then throwError "the `sorry` in it"
    -- Strings, arrays of bytes and machine words are defined by far more than is of use.
    let isSealed (sort : SortEntry) := sort.constructors.isNone && !sort.type.hasFVar &&
      symbol.sorts.contains (.leaf sort.name) && !symbol.statics.any (·.find? (· == sort.type) |>.isSome)
    if isOfCore (← getEnv) symbol.head && (← get).sorts.any isSealed then throwError "its type"
    let some law ← getUnfoldEqnFor? symbol.head (nonRec := true) | throwError "its lack of equations"
    return { equations := ← equationsFrom [law] symbol.template }
  | .inductInfo info => predicateMeaning symbol info
  | .opaqueInfo _ => throwError "its being `partial` or `opaque`"
  | _ => throwError "its lack of a definition"

/-- More are opaque, so that reading ends however much a library defines. -/
private def mostSymbols := 300

def meaningOf (symbol : Symbol) : ReadM Meaning := do
  let read ← attempt do
    if (← get).symbols.size > mostSymbols then throwError "the limit of {mostSymbols} functions"
    match symbol.kind with
    | .constant => constantMeaning symbol
    | .lifted | .method => liftedMeaning symbol
    | _ => return {}
  match read with
  | .ok meaning => return meaning
  | .error construct =>
    let subject := if symbol.head.isAnonymous then "a term" else s!"`{privateToUserName symbol.head}`"
    note s!"{subject} is opaque because of {construct}"
    return {}

end Lemmata.Front
