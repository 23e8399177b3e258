import Lemmata.Front.Core
import Lemmata.Front.Vocabulary

/-! Lean's terms as the engine's. Propositions become Booleans, and lambdas get names. -/

open Lean Meta

namespace Lemmata.Front

/-- The engine counts in unary, so a larger numeral is an opaque constant. -/
private def largestNumeral := 256

def truth (value : Bool) : Tree := .leaf (toString value)

private def negation (test : Tree) : Tree := .app "not" #[test]

private def conditional (test yes no : Tree) : Tree :=
  .cases #[test] #[(#[truth true], yes), (#[truth false], no)]

/-- A proposition as an equation. -/
def sidesOf (claim : Expr) : Expr × Expr :=
  match_expr claim with
  | Eq _ left right => (left, right)
  | Iff left right => (left, right)
  | Not denied => (denied, mkConst ``False)
  | _ => (claim, mkConst ``True)

/-- The equation that `law` gives for the function `template`, as a function of its variables.
Its body applies a placeholder to the patterns and then the value. -/
def equationFrom? (law : Name) (template : Expr) : MetaM (Option Expr) := withNewMCtxDepth do
  let (inputs, _, call) ← lambdaMetaTelescope template
  let (variables, _, claim) ← forallMetaTelescope (← inferType (← mkConstWithFreshMVarLevels law))
  let (left, right) := sidesOf claim
  let extra := call.getAppNumArgs - left.getAppNumArgs
  unless left.getAppFn.constName? == call.getAppFn.constName? do return none
  unless ← withReducibleAndInstances (isDefEq left (call.getBoundedAppFn extra)) do return none
  for each in variables do
    let type ← inferType each
    if !(← each.mvarId!.isAssigned) && (← isClass? type).isSome then
      if let .some found ← trySynthInstance type then each.mvarId!.assign found
  let patterns ← inputs.filterM fun each => return !(← isStatic each)
  let value := right.beta (call.getBoundedAppArgs extra)
  return (← abstractMVars (← instantiateMVars (mkAppN (mkConst `equation) (patterns.push value)))).expr

/-- The group of `coreEquations` that defines `template`. -/
def coreGroup? (template : Expr) : MetaM (Option (String × List Name)) := do
  let env ← getEnv
  let head := template.getLambdaBody.getAppFn.constName?
  coreEquations.findM? fun (_, laws) => laws.allM fun law => do
    let some info := env.find? law | return false
    pure ((sidesOf info.type.getForallBody).1.getAppFn.constName? == head) <&&>
      return (← equationFrom? law template).isSome

/-- Takes a call apart into its template, its statics and its values. -/
private partial def dissect (call : Expr) : MetaM (Expr × Array Expr × Array Expr) :=
  go call.getAppFn call.getAppArgs.toList #[] #[] #[]
where
  go (applied : Expr) (rest : List Expr) (inputs statics values : Array Expr) := do
    let argument :: rest := rest | return (← mkLambdaFVars inputs applied, statics, values)
    let .forallE name type later _ ← whnfD (← inferType applied) | throwError "`{call}`"
    -- Such as the predicate that tells which indices of a list are valid.
    let isIndex := later.hasLooseBVars && argument.isLambda && (← dynamicVariables argument).isEmpty
    if isIndex || (← isTypeOfStatics type) then
      if (← dynamicVariables argument).isEmpty && !type.hasAnyFVar (inputs.contains <| .fvar ·) then
        return ← go (applied.app argument) rest inputs (statics.push argument) values
      unless (← isClass? type).isSome do throwError "the dependent type `{argument}`"
      return ← withLocalDecl name .instImplicit type fun input =>
        go (applied.app input) rest (inputs.push input) statics values
    if ← isProp type then throwError "`{call.getAppFn}`, which takes a proof"
    withLocalDeclD name type fun input =>
      go (applied.app input) rest (inputs.push input) statics (values.push argument)

private def hasUsersInstance (env : Environment) (term : Expr) : Bool :=
  term.getUsedConstants.any fun name => isInstanceCore env name && !isOfCore env name

/-- What a method of a known instance stands for. -/
private partial def resolved? (call : Expr) : MetaM (Option Expr) := do
  let some head := call.getAppFn.constName? | return none
  unless (← getProjectionFnInfo? head).any (·.fromClass) do return none
  let some method ← unfoldProjInst? call | return none
  -- Core's own may have equations in `coreEquations`.
  if hasUsersInstance (← getEnv) method then return (← resolved? method).getD method else return method

private def isOf (name : Name) (type : Expr) : MetaM Bool := return (← whnfD type).isConstOf name

private def builtIn (name : String) (template : Expr) : ReadM String := do
  unless (← get).symbols.any (·.name == name) do
    let symbol := { name, kind := .builtIn, head := `builtIn, statics := #[], template, sorts := #[] }
    modify fun it => { it with symbols := it.symbols.push symbol }
  return name

private partial def binary (number : Nat) : Tree :=
  if number < 2 then .leaf (toString number) else .app s!"bit{number % 2}" #[binary (number / 2)]

def sameAt (type : Expr) : ReadM String := do
  let type := if (← whnfD type).isProp then mkConst ``Bool else type
  let template ← withLocalDeclD `x type fun x => withLocalDeclD `y type fun y => do
    mkLambdaFVars #[x, y] (← mkEq x y)
  return (← declare "same" .same ``Eq #[type] template).name

/-- `∀ x ∈ xs, p x` or `∃ x ∈ xs, p x` over a list: the list, and `p`. -/
def boundedOver? (claim : Expr) : Option (Expr × Expr) := do
  let (type, bound, body) ← match claim with
    | .forallE _ type (.forallE _ bound body _) _ =>
      if body.hasLooseBVar 0 then none else some (type, bound, body.lowerLooseBVars 1 1)
    | .app (.app (.const ``Exists _) _) (.lam _ type (.app (.app (.const ``And _) bound) body) _) =>
      some (type, bound, body)
    | _ => none
  let_expr Membership.mem _ container _ list member := bound | none
  guard (container.isAppOf ``List && member == .bvar 0 && !list.hasLooseBVars)
  return (list, .lam `x type body .default)

/-- Gives `part` a name, and calls that with the variables that it has. -/
private def lift (kind : Kind) (part : Expr) : ReadM Tree := do
  let captured ← dynamicVariables part
  if ← captured.anyM (isProof ·) then throwError "`{part}`, which rests on a proof"
  let template ← mkLambdaFVars captured part
  let symbol ← declare (if kind == .opaque then "opaque" else "lifted") kind .anonymous #[template] template
  return .app symbol.name (← captured.mapM fun each => return .leaf (← variableName each.fvarId!))

mutual

/-- Only a definition's body may branch. Elsewhere a `match` or an `if` is lifted. -/
partial def termOf (mayBranch : Bool) (written : Expr) : ReadM Tree := withIncRecDepth do
  let term := (← instantiateMVars written).consumeMData.headBeta
  if let .letE _ _ value body _ := term.getAppFn then
    return ← termOf mayBranch ((body.instantiate1 value).beta term.getAppArgs)
  if let .fvar id := term.getAppFn then
    if let some value ← id.getValue? then return ← termOf mayBranch (value.beta term.getAppArgs)
    unless ← isStatic term.getAppFn do
      return .app (← variableName id) (← term.getAppArgs.mapM (termOf mayBranch))
  if (← whnfD (← inferType term)).isForall then return ← functionOf term
  match ← attempt (valueOf mayBranch term) with
  | .ok tree => return tree
  | .error construct =>
    let .ok tree ← attempt (lift .opaque term) | throwError construct
    note s!"a term is opaque because of {construct}"
    return tree

/-- A symbol with some of its arguments, if the function is no more than that. -/
partial def functionOf (function : Expr) : ReadM Tree := do
  forallTelescopeReducing (← inferType function) (whnfType := true) fun inputs _ => do
    let body := function.beta inputs
    let names ← inputs.mapM (variableName ·.fvarId!)
    let before ← get
    if let .app head arguments ← termOf true body then
      let given := arguments.extract 0 (arguments.size - names.size)
      let isPlain := (← get).symbols.any fun it => it.name == head && it.kind != .builtIn
      if isPlain && arguments.extract given.size == names.map .leaf &&
          names.all ((Tree.app head given).count · == 0) then
        return .app head given
    set before
    lift .lifted (← mkLambdaFVars inputs body)

partial def valueOf (mayBranch : Bool) (term : Expr) : ReadM Tree := do
  let part := termOf mayBranch
  if let some (list, _) := boundedOver? term then
    return ← withLocalDeclD `xs (← inferType list) fun items => do
      let .app name arguments ← lift .lifted (← mkLambdaFVars #[items] (overList term items))
        | unreachable!
      return .app name (arguments.push (← part list))
  match term with
  | .forallE _ premise body _ =>
    if body.hasLooseBVars || !(← isProp premise) then return ← lift .lifted term
    return .app "or" #[negation (← part premise), ← part body]
  | .lit (.natVal number) => return ← numeral term number (← part (mkConst ``Nat.zero))
  | .lit _ => return ← lift .opaque term
  | .proj type place subject =>
    let some field := (getStructureInfo? (← getEnv) type).bind (·.fieldNames[place]?)
      | throwError "`{term}`"
    return ← part (← mkProjection subject field)
  | _ => pure ()
  if let some tree ← logical? mayBranch term then return tree
  if let some tree ← arithmetical? mayBranch term then return tree
  if let some tree ← branching? mayBranch term then return tree
  callOf mayBranch term
where
  overList (claim items : Expr) : Expr :=
    let over (bound : Expr) := mkApp2 (bound.getBoundedAppFn 2) items bound.appArg!
    match claim with
    | .forallE x type (.forallE h bound body inner) outer =>
      .forallE x type (.forallE h (over bound) body inner) outer
    | .app quantifier (.lam x type (.app (.app conjunction bound) body) info) =>
      .app quantifier (.lam x type (mkApp2 conjunction (over bound) body) info)
    | other => other

/-- `base + number`. -/
partial def numeral (term : Expr) (number : Nat) (base : Tree) : ReadM Tree := do
  if number > largestNumeral then throwError "the numeral in `{term}`, which is above {largestNumeral}"
  discard <| sortOf (mkConst ``Nat)
  let some successor ← findSymbol? ``Nat.succ #[] | unreachable!
  return number.repeat (.app successor.name #[·]) base

partial def logical? (mayBranch : Bool) (term : Expr) : ReadM (Option Tree) := do
  let part := termOf mayBranch
  let both (name : String) (a b : Expr) : ReadM Tree := return .app name #[← part a, ← part b]
  let equality (type a b : Expr) : ReadM Tree := do
    if b.isConstOf ``true then return ← part a
    if b.isConstOf ``false then return negation (← part a)
    both (← sameAt type) a b
  match_expr term with
  | True => return truth true
  | Bool.true => return truth true
  | False => return truth false
  | Bool.false => return truth false
  | Decidable.decide claim _ => part claim
  | Not a => return negation (← part a)
  | Bool.not a => return negation (← part a)
  | And a b => both "and" a b
  | Bool.and a b => both "and" a b
  | Or a b => both "or" a b
  | Bool.or a b => both "or" a b
  | Iff a b => both (← sameAt (mkConst ``Bool)) a b
  | Eq type a b => equality type a b
  | Ne type a b => return negation (← equality type a b)
  | bne _ _ a b => return negation (← part (mkAppN (.const ``BEq.beq term.getAppFn.constLevels!)
      (term.getAppArgs.extract 0 2 ++ #[a, b])))
  | BEq.beq type test a b =>
    let lawful := mkApp2 (.const ``LawfulBEq term.getAppFn.constLevels!) type test
    if (← synthInstance? lawful).isSome then equality type a b else return none
  | Exists _ _ => lift .lifted term
  | namedPattern _ _ pattern _ => part pattern
  | _ => return none

partial def arithmetical? (mayBranch : Bool) (term : Expr) : ReadM (Option Tree) := do
  let part := termOf mayBranch
  let onIntegers (name : String) (type : Expr) : ReadM (Option Tree) := do
    unless ← isOf ``Int type <&&> isOf ``Int (← inferType term.appArg!) do return none
    let (template, _, values) ← dissect term
    return some (.app (← builtIn name template) (← values.mapM part))
  match_expr term with
  | OfNat.ofNat type number _ =>
    let some number := number.rawNatLit? | return none
    if ← isOf ``Nat type then part (mkRawNatLit number)
    else if ← isOf ``Int type then return binary number
    else return none
  | Char.ofNat _ => lift .opaque term
  | HAdd.hAdd type _ _ _ a b =>
    if let (true, some number) := (← isOf ``Nat type, b.nat?) then numeral term number (← part a)
    else onIntegers "+" type
  | HSub.hSub type _ _ _ a b =>
    if ← isOf ``Int type then part (mkIntAdd a (mkIntNeg b)) else return none
  | HMul.hMul type _ _ _ _ _ => onIntegers "*" type
  | HDiv.hDiv type _ _ _ _ _ => onIntegers "div" type
  | HMod.hMod type _ _ _ _ _ => onIntegers "mod" type
  | Neg.neg type _ _ => onIntegers "neg" type
  | LE.le type _ _ _ => onIntegers "<=" type
  | LT.lt type _ a b =>
    unless ← isOf ``Nat type <||> isOf ``Int type do return none
    return negation (← part (← mkAppM ``LE.le #[b, a]))
  | GE.ge _ _ _ _ => (← unfoldDefinition? term).mapM part
  | GT.gt _ _ _ _ => (← unfoldDefinition? term).mapM part
  | _ => return none

partial def branching? (mayBranch : Bool) (term : Expr) : ReadM (Option Tree) := do
  let (part, arguments) := (termOf true, term.getAppArgs)
  let arm (place first : Nat) := part (arguments[place]!.beta (arguments.extract first))
  let guarded (place : Nat) := do
    let .forallE name claim _ _ ← whnfD (← inferType arguments[place]!) | unreachable!
    withLocalDeclD name claim fun proof => part (arguments[place]!.beta (#[proof] ++ arguments.extract 5))
  let matcher? ← matchMatcherApp? term (alsoCasesOn := true)
  unless matcher?.isSome || [``ite, ``dite, ``cond].any term.isAppOf do return none
  unless mayBranch do return ← lift .lifted term
  if term.isAppOf ``ite then return conditional (← part arguments[1]!) (← arm 3 5) (← arm 4 5)
  if term.isAppOf ``cond then return conditional (← part arguments[1]!) (← arm 2 4) (← arm 3 4)
  if term.isAppOf ``dite then return conditional (← part arguments[1]!) (← guarded 3) (← guarded 4)
  let some matcher := matcher? | unreachable!
  let subjects ← matcher.discrs.mapM part
  -- Under an unknown motive, the type of each alternative shows its patterns.
  let applied := mkAppN term.getAppFn matcher.params
  let rows ← forallBoundedTelescope (← inferType applied) (some 1) fun _ rest => do
    forallBoundedTelescope (← instantiateForall rest matcher.discrs) matcher.alts.size fun alternatives _ =>
      (alternatives.zip matcher.alts).mapM fun (alternative, body) => do
        forallTelescope (← inferType alternative) fun variables result => do
          let named ← variables.mapM fun each => do
            if (← inferType each).isConstOf ``Unit && !result.containsFVar each.fvarId! then
              return mkConst ``Unit.unit
            let alias? := result.find? fun it =>
              it.isAppOfArity ``namedPattern 4 && it.getArg! 1 == each
            return (alias?.map (·.getArg! 2)).getD each
          return (← result.getAppArgs.mapM patternOf, ← part (body.beta (named ++ matcher.remaining)))
  return some (.cases subjects rows)

partial def patternOf (pattern : Expr) : ReadM Tree := do
  let type ← inferType pattern
  if pattern.isAppOfArity ``namedPattern 4 then return ← patternOf (pattern.getArg! 2)
  if !pattern.isFVar && (← [``Int, ``String, ``Char].anyM (isOf · type)) then
    if pattern.hasFVar then throwError "the pattern `{pattern}`"
    return .literal (← sameAt type) (← termOf false pattern)
  let tree ← termOf false pattern
  let (some (.ctorInfo info), .app head _) := (pattern.getAppFn.constName?.bind (← getEnv).find?, tree)
    | return tree
  return .app head (← (pattern.getAppArgs.extract info.numParams).mapM patternOf)

partial def callOf (mayBranch : Bool) (term : Expr) : ReadM Tree := do
  let .const head _ := term.getAppFn | throwError "`{term}`"
  let env ← getEnv
  let inputs := (← getFunInfoNArgs term.getAppFn term.getAppNumArgs).paramInfo.zip term.getAppArgs
  -- So that the calls in `bind`'s continuation, say, are seen to be the function's own.
  if mayBranch && isOfCore env head && inputs.any (fun (info, it) => info.isExplicit && it.isLambda) &&
      !(← isRecursiveDefinition head) && head.getPrefix != ``List then
    if let some inlined := (← unfoldProjInst? term) <|> (← unfoldDefinition? term) then
      return ← termOf true inlined
  let (template, statics, values) ← dissect term
  let symbol ← match (← findSymbol? head statics).filter (·.kind != .method) with
    | some known => pure known
    | none => do
      let word? := (← coreGroup? template).map (·.1)
      if let (none, some method) := (word?, ← resolved? term) then
        if hasUsersInstance env template && !(← get).isClosed then
          discard <| declare (lastWord head) .method head statics template
        return ← termOf mayBranch method
      declare (word?.getD (lastWord head)) .constant head statics template
  return .app symbol.name (← values.mapM (termOf mayBranch))

end

end Lemmata.Front
