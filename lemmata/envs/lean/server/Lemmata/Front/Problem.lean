import Lemmata.Front.Hints

/-! A goal as a problem for the engine, with all that is needed to speak of it in Lean again. -/

open Lean Meta

namespace Lemmata.Front

/-- The sorts and symbols of the last problem that was read, with the variables that they mention. -/
structure Reading where
  vocabulary : Vocabulary
  goal : MVarId

private def symbolJson (symbol : Symbol) (meaning : Meaning) : MetaM Json := do
  let env ← getEnv
  let isDefinition := symbol.kind == .constant && meaning.laws.isEmpty &&
    (env.find? symbol.head).any (fun it => it.isDefinition || it.isInductive) &&
    !env.isProjectionFn symbol.head
  let word := match privateToUserName symbol.head with
    | .str _ word => if symbol.kind == .same then "eq" else word
    | _ => ""
  return json% {
    name : $(symbol.name), kind : $(symbol.kind), sorts : $(symbol.sorts),
    word : $(meaning.word.getD word),
    equations : $(meaning.equations),
    test : $(meaning.test.map fun (arguments, value, statement) => json% {
      arguments : $(arguments), value : $(value), statement : $(statement.json) }),
    constant : $(← if isDefinition || symbol.kind == .constructor then some <$> cited symbol.head else pure none),
    laws : $(← meaning.laws.mapM cited), is_core : $(isOfCore env symbol.head),
    is_recursive : $(← isRecursiveDefinition symbol.head),
    is_predicate : $((env.find? symbol.head).any (·.isInductive)) }

private def sortJson (sort : SortEntry) : MetaM Json := do
  let head := (← whnfD sort.type).getAppFn.constName?
  return json% { name : $(sort.name), constructors : $(sort.constructors),
                 head : $(head.elim "" (privateToUserName · |>.toString)),
                 is_core : $(head.any (isOfCore (← getEnv))) }

/-- Describes the symbols from the `described` on, and those which that brings. -/
private partial def describe (described : Array Json) : ReadM (Array Json) := do
  let some symbol := (← get).symbols[described.size]? | return described
  describe (described.push (← symbolJson symbol (← meaningOf symbol)))

/-- Adds the meanings of all symbols to the `fields` of a problem, and unless `isBare` the known theorems. -/
private def completed (isBare : Bool) (fields : Json) : ReadM Json := do
  let described ← describe #[]
  let known ← (← if isBare then pure #[] else knownTheorems).mapM fun it => do
    return json% { name : $(← cited it.name), statement : $(it.statement.json), is_users : $(it.isUsers) }
  let symbols ← describe described
  let (simp, grind) ← if isBare then pure (#[], #[]) else unprovedDefaults
  return fields.mergeObj <| json% {
    sorts : $(← (← get).sorts.mapM (sortJson ·)), symbols : $(symbols), known : $(known),
    notes : $((← get).notes),
    unproved_simp : $(← simp.mapM (cited ·)), unproved_grind : $(← grind.mapM (cited ·)) }

/-- Introduces what the goal's target binds, and the arguments of functions that it equates, under
names that hide nothing. Gives each name after the tactic that binds it. -/
private partial def introduced (goal : MVarId) (steps : Array (String × String)) (tactic := "intro") :
    MetaM (MVarId × Array (String × String)) := goal.withContext do
  let target := (← instantiateMVars (← goal.getType)).consumeMData
  if let .forallE binder type _ _ := target then
    let usual := if ← isProp type then `h else `x
    let name := (← getLCtx).getUnusedName (if binder.hasMacroScopes then usual else binder)
    return ← introduced (← goal.intro name).2 (steps.push (tactic, name.toString))
  if let some (type, _) := target.eq? then
    -- Functions whose type has a name, such as states, are passed around whole.
    if type.isForall then
      if let [pointwise] ← goal.apply (← mkConstWithFreshMVarLevels ``funext) then
        return ← introduced pointwise steps "funext"
  return (goal, steps)

def readGoal (original : MVarId) (isBare : Bool) : MetaM (Json × Reading) := original.withContext do
  let copy ← mkFreshExprSyntheticOpaqueMVar (← original.getType)
  let (goal, steps) ← introduced copy.mvarId! #[]
  goal.withContext do
    let inputs ← contextOf goal
    let (problem, vocabulary) ← StateRefT'.run (s := ({} : Vocabulary)) do
      let statement ← attempt (statementUnder inputs (← goal.getType) (isLenient := true))
      if let .error construct := statement then note s!"the goal cannot be read because of {construct}"
      let written ← inputs.filterMapM fun input => do
        let name? ← visibleName? input
        return (← get).variables[input.fvarId!]?.bind fun own => name?.map (own, ·)
      let fields := json% { goals : $(statement.toOption.toArray.map fun it => ("goal", it.json)),
                            introduced : $(steps), written : $(written) }
      if isBare then completed true fields
      else completed false (fields.setObjVal! "hints" (← hintsFor goal))
    return (problem, { vocabulary, goal })

/-- All that this file defines, and the `theorems`, at the type variables of the goal's context. -/
def readFile (goal : MVarId) (theorems : Array Name) : MetaM (Json × Reading) := goal.withContext do
  let env ← getEnv
  let types ← (← contextOf goal).filterM (isType ·)
  let definitions ← (← env.getLocalConstantInfos).filterMapM fun info => do
    let name := info.name
    let ranges? := (← findDeclarationRanges? name).filter fun _ => isWrittenDefinition env name
    return ranges?.map (·.range.pos.line, name)
  let (problem, vocabulary) ← StateRefT'.run (s := ({} : Vocabulary)) do
    for (_, name) in definitions.qsort (·.1 < ·.1) do
      let read ← attempt do
        let function ← mkConstWithFreshMVarLevels name
        if ← isStatic function then return
        discard <| termOf false (← atStatics function types[0]!)
      if let .error construct := read then note s!"`{name}` is left out because of {construct}"
    let goals ← theorems.filterMapM fun written => do
      let name := if env.contains written then written else mkPrivateName env written
      let read ← attempt do
        let some claim := (← instancesOf name (types[·]?.toArray))[0]? | throwError "its type classes"
        statementUnder #[] claim
      if let .error construct := read then note s!"`{written}` is left out because of {construct}"
      return read.toOption.map (written.toString, ·.json)
    completed false (json% { goals : $(goals) })
  return (problem, { vocabulary, goal })
where
  /-- Applied to the statics that come first. -/
  atStatics (function type : Expr) : MetaM Expr := do
    let mut applied := function
    repeat
      let .forallE _ input _ _ ← instantiateMVars (← inferType applied) | break
      unless ← isTypeOfStatics input do break
      if (← isClass? input).isSome then applied := applied.app (← synthInstance input)
      else if ← isDefEq input (← inferType type) then applied := applied.app type
      else throwError "its parameter of type `{input}`"
    instantiateMVars applied

end Lemmata.Front
