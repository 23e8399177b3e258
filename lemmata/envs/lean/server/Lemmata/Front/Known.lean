import Lemmata.Front.Statements

/-! The theorems that Lean already has about the functions in play. -/

open Lean Meta

namespace Lemmata.Front

private def mostTypeVariables := 3

def standardAxioms := [``propext, ``Classical.choice, ``Quot.sound]

def hasStandardAxioms (name : Name) : CoreM Bool := return (← collectAxioms name).all standardAxioms.contains

/-- Those that a person wrote in this file, in its order, after those of the modules which define
`functions`, unless they are Lean's own. -/
def usersTheorems (functions : Array Name) : CoreM (Array Name) := do
  let env ← getEnv
  let modules := (functions.filter (!isOfCore env ·)).filterMap env.getModuleIdxFor?
  let imported := modules.toList.eraseDups.toArray.flatMap (env.header.moduleData[·.toNat]!.constNames)
  let own := (← env.getLocalConstantInfos (skipTheoremSubDecls := true)).map (·.name)
  let own := (← own.mapM fun name => do
    return (((← findDeclarationRanges? name).map (·.range.pos.line)).getD 0, name)).qsort (·.1 < ·.1)
  (imported.filter (!isPrivateName ·) ++ own.map (·.2)).filterM fun name =>
    pure (!(privateToUserName name).isInternalDetail && wasOriginallyTheorem env name) <&&>
      return (← findDeclarationRanges? name).isSome

/-- The simp lemmas in the namespaces of core's types that are in play, smallest first. Only those
that speak of nothing but `constants` can be of use. -/
private def coreSimpLemmas (constants : NameSet) : MetaM (Array Name) := do
  let env ← getEnv
  let isFit (name : Name) := constants.contains name || isClass env name || isInstanceCore env name ||
    [``Eq, ``Iff, ``OfNat.ofNat, ``Bool, ``true, ``false, ``Bool.and, ``Bool.or, ``Or, ``And].contains name
  let found := (← getSimpTheorems).lemmaNames.fold (init := #[]) fun found origin => Id.run do
    let .decl name _ false := origin | return found
    unless constants.contains name.getPrefix && isOfCore env name do return found
    let some (.thmInfo info) := env.find? name | return found
    let left := (sidesOf info.type.getForallBody).1
    -- The engine takes an equation apart by itself.
    if left.isAppOf ``Eq || !info.type.getUsedConstants.all isFit then return found
    return found.push (info.type.sizeWithoutSharing, name)
  return (found.qsort fun a b => a.1 < b.1 || a.1 == b.1 && a.2.lt b.2).map (·.2)

/-- `type` with each of its type variables at each of `types`, and with instances for them. -/
partial def instancesOf (name : Name) (types : Nat → Array Expr) : MetaM (Array Expr) := do
  go (← inferType (← mkConstWithFreshMVarLevels name)) 0
where
  go (type : Expr) (place : Nat) : MetaM (Array Expr) := do
    let type ← instantiateMVars type
    let .forallE binder input body info := type | return #[type]
    let isFixed ← pure (!(← isClass? input).isSome) <||> return (← dynamicVariables input).isEmpty
    unless isFixed && (← isTypeOfStatics input) do
      return ← withLocalDecl binder info input fun each => do
        (← go (body.instantiate1 each) place).mapM (mkForallFVars #[each] ·)
    if (← isClass? input).isSome then
      let .some found ← trySynthInstance input | return #[]
      return ← go (body.instantiate1 found) place
    if place ≥ mostTypeVariables then return #[]
    (types place).flatMapM fun each => withoutModifyingMCtx do
      if ← isDefEq input (← inferType each) then go (body.instantiate1 each) (place + 1) else return #[]

private def closed (action : ReadM α) : ReadM α := do
  modify ({ · with isClosed := true })
  try action finally modify ({ · with isClosed := false })

/-- With `mayExtend`, a theorem that rewrites a term of the problem may bring new functions. -/
private partial def statementsOf (mayExtend : Bool) (claim : Expr) : ReadM (Array Statement) :=
  forallTelescope claim fun inputs conclusion => do
    if let some general ← quantified? conclusion then
      return ← statementsOf mayExtend (← mkForallFVars inputs general)
    let parts := conjuncts conclusion
    let lefts := parts.map (sidesOf · |>.1)
    -- An induction principle, say.
    if lefts.any (·.getAppFn.isFVar) && !conclusion.isEq then return #[]
    closed <| lefts.forM (discard <| termOf false ·)
    (if mayExtend then id else closed) <| parts.mapM (statementUnder inputs ·)

structure Known where
  name : Name
  statement : Statement
  isUsers : Bool

def knownTheorems : ReadM (Array Known) := do
  let (env, vocabulary) := (← getEnv, ← get)
  let terms := vocabulary.symbols.map (·.template) ++ vocabulary.sorts.map (·.type)
  let constants := terms.foldl (·.append ·.getUsedConstantsAsSet) ({} : NameSet)
  let constants := if constants.contains ``Nat then
    [``HAdd.hAdd, ``Nat.succ].foldl (·.insert ·) constants else constants
  let constants := if constants.contains ``LE.le then constants.insert ``LT.lt else constants
  let mut types := #[]
  for each in vocabulary.symbols.flatMap (·.statics) do
    if !types.contains each && (← isType each) then types := types.push each
  let heads := vocabulary.symbols.filter (·.kind == .constant) |>.map (·.head)
  let users ← (← usersTheorems heads).filterM fun name => do
    pure ((← getConstInfo name).type.getUsedConstants.any heads.contains) <&&> hasStandardAxioms name
  let core := (coreLaws.filter env.contains).toArray ++ (← coreSimpLemmas constants)
  let read (isUsers : Bool) (name : Name) : ReadM (Array Known) := do
    (← instancesOf name fun _ => types).flatMapM fun claim => do
      let statements := (← attempt (statementsOf isUsers claim)).toOption.getD #[]
      return statements.map ({ name, statement := ·, isUsers })
  return (← core.flatMapM (read false)) ++ (← users.flatMapM (read true))

/-- The theorems that `simp` and `grind` would use unasked, though they rest on `sorry` or on an axiom
of the user's. They may be imported. -/
def unprovedDefaults : MetaM (Array Name × Array Name) := do
  let env ← getEnv
  let unproved (names : Array Name) : CoreM (Array Name) :=
    (names.filter (!isOfCore env ·)).qsort Name.lt |>.filterM fun name => return !(← hasStandardAxioms name)
  let simp := (← getSimpTheorems).lemmaNames.fold (init := #[]) fun found origin =>
    if let .decl name .. := origin then found.push name else found
  let grind := (Grind.grindExt.getState env).ematch.getOrigins.filterMap fun origin =>
    if let .decl name := origin then some name else none
  -- Not the equations of a definition.
  let isStated (name : Name) := !isReservedName env name
  return (← unproved (simp.filter isStated), ← unproved (grind.toArray.filter isStated))

end Lemmata.Front
