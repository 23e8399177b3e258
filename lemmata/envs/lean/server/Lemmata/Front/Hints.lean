import Lemmata.Front.Known

/-! What a proof of a goal might unfold, cite and induct on. It does not depend on what the engine can
read, so Lean's automation gets its chance at every goal. -/

open Lean Meta

namespace Lemmata.Front

private def mostConstants := 24

/-- As a proof at this place must write it. -/
def cited (name : Name) : MetaM String := do
  let short ← unresolveNameGlobalAvoidingLocals name
  return (privateToUserName short).toString

def contextOf (goal : MVarId) : MetaM (Array Expr) := goal.withContext do
  return (← getLCtx).foldl (init := #[]) fun found each =>
    if each.isImplementationDetail then found else found.push each.toExpr

/-- Unless a proof cannot name it. -/
def visibleName? (input : Expr) : MetaM (Option String) := do
  let name ← input.fvarId!.getUserName
  let isVisible := !name.hasMacroScopes && ((← getLCtx).findFromUserName? name).any (·.toExpr == input)
  return if isVisible then name.toString else none

/-- A definition that a person wrote, and that is no instance. -/
def isWrittenDefinition (env : Environment) (name : Name) : Bool :=
  (env.find? name).any (·.isDefinition) && !(privateToUserName name).isInternalDetail &&
    !isAuxRecursor env name && !isAuxRecursor env name.getPrefix &&
    !isNoConfusion env name && !env.isProjectionFn name &&
    !isInstanceCore env name && !isInstanceCore env name.getPrefix && !isMarkedMeta env name

/-- The user's constants that `terms` are defined by, the nearest first. -/
private def reachedFrom (terms : Array Expr) : CoreM (Array Name) := do
  let env ← getEnv
  let mut (found, waiting) := (#[], terms.toList)
  while found.size < 10 * mostConstants do
    let term :: rest := waiting | break
    waiting := rest
    for name in term.getUsedConstants do
      if isOfCore env name || isAuxRecursor env name || found.contains name then continue
      found := found.push name
      waiting := waiting ++ match env.find? name with
        | some (.defnInfo info) => [info.value]
        | some (.inductInfo info) => info.ctors.filterMap fun each => (env.find? each).map (·.type)
        | _ => []
  return found

private def inductiveOf? (input : Expr) : MetaM (Option InductiveVal) := do
  let .const head _ := (← whnfR (← inferType input)).getAppFn | return none
  let some (.inductInfo info) := (← getEnv).find? head | return none
  return info

/-- The tactics that take `input` apart: as it is, and for all values of the other variables. -/
private def openingsOn (inputs : Array Expr) (input : Expr) (info : InductiveVal) : MetaM (Array String) := do
  let some name ← visibleName? input | return #[]
  unless info.isRec do return if isOfCore (← getEnv) info.name then #[] else #[s!"cases {name}"]
  let needed ← (collectFVars {} (← instantiateMVars (← inferType input))).addDependencies
  let others ← inputs.filterMapM fun each => do
    let isFixed := each == input || needed.fvarSet.contains each.fvarId!
    if ← pure isFixed <||> isStatic each <||> isProof each then return none else visibleName? each
  let general := s!"induction {name} generalizing {" ".intercalate others.toList}"
  return #[s!"induction {name}"] ++ if others.isEmpty then #[] else #[general]

def hintsFor (goal : MVarId) : MetaM Json := goal.withContext do
  let (env, inputs, target) := (← getEnv, ← contextOf goal, ← instantiateMVars (← goal.getType))
  let reached ← reachedFrom (#[target] ++ (← inputs.mapM fun each => do instantiateMVars (← inferType each)))
  let definitions ← reached.filterM fun name =>
    pure (isWrittenDefinition env name) <&&> (Option.isSome <$> findDeclarationRanges? name) <&&>
      return !(← isTypeOfStatics (← getConstInfo name).type)
  let predicates ← reached.filterM fun name => pure (!isClass env name) <&&> isInductivePredicate name
  let theorems ← (← usersTheorems reached).filterM fun name => do
    let own := (← getConstInfo name).type.getUsedConstants.filter (!isOfCore env ·)
    pure (!own.isEmpty && own.all reached.contains) <&&> hasStandardAxioms name
  let mut (derivations, others) := (#[], #[])
  for name in target.getUsedConstants do
    if definitions.contains name && (← isRecursiveDefinition name) then
      others := others.push s!"fun_induction {← cited name}"
  for input in inputs do
    let some info ← inductiveOf? input | continue
    if info.numIndices > 0 then derivations := derivations ++ (← openingsOn inputs input info)
    else unless ← isStatic input do others := others ++ (← openingsOn inputs input info)
  let isOfFunctions ← target.eq?.toArray.anyM fun (type, _) => return (← whnfD type).isForall
  let fresh := (← getLCtx).getUnusedName `x
  let pointwise := if isOfFunctions then #[s!"funext {fresh}"] else #[]
  return json% {
    definitions : $(← (definitions.take mostConstants).mapM cited),
    reducible : $(← (← definitions.filterM (isReducible ·)).mapM cited),
    predicates : $(← (predicates.take mostConstants).mapM cited),
    theorems : $(← (theorems.extract (theorems.size - mostConstants)).mapM cited),
    derivations : $(derivations), pointwise : $(pointwise), others : $(others) }

end Lemmata.Front
