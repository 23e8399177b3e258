import Lemmata.Front.Display

/-! What is asked about a goal, whether the server holds it or the tactic. -/

open Lean Meta Elab

namespace Lemmata.Front

def field [FromJson α] (request : Json) (name : String) : IO α :=
  IO.ofExcept (request.getObjValAs? α name)

/-- `heartbeats` is in thousands, as for `maxHeartbeats`. -/
def withHeartbeats (heartbeats : Nat) (action : TermElabM α) : TermElabM α :=
  withTheReader Core.Context (fun it => { it with
    maxHeartbeats := heartbeats * 1000, options := maxHeartbeats.set it.options heartbeats }) <|
    withCurrHeartbeats action

def parsedProof (tactics : String) : CoreM Syntax := do
  ofExcept (Parser.runParserCategory (← getEnv) `term (s!"by\n{tactics}".replace "\n" "\n  "))

/-- The proof that `tactics` give of `claim`, or why they fail. Nothing else is changed. -/
def proofBy (claim : Expr) (tactics : String) (heartbeats : Nat) : TermElabM (Except String Expr) := do
  let saved ← Term.saveState
  try
    Core.resetMessageLog
    tryCatchRuntimeEx (withHeartbeats heartbeats <| Term.withoutErrToSorry do
      let proof ← Term.withSynthesize (Term.elabTermEnsuringType (← parsedProof tactics) claim)
      let proof ← instantiateMVars proof
      if let some error := (← Core.getMessageLog).toList.find? (·.severity matches .error) then
        throwError error.data
      for name in proof.getUsedConstants do
        if name != ``sorryAx && !(← hasStandardAxioms name) then throwError "it rests on `{name}`"
      return .ok proof) fun error => return .error (← error.toMessageData.toString)
  finally saved.restore (restoreInfo := true)

/-- The `values` as Lean writes them, if one of the `tactics` shows that the goal is false for them.
Its type variables become `Nat`. -/
def falsified (reading : Reading) (values : Array (String × String)) (tactics : Array String)
    (heartbeats : Nat) : TermElabM (Option (Array (String × String))) := do
  let inputs ← contextOf reading.goal
  let whole ← reading.goal.withContext do instantiateMVars (← mkForallFVars inputs (← reading.goal.getType))
  let levels := (collectLevelParams {} whole).params.toList
  let mut claim := whole.instantiateLevelParams levels (← mkFreshLevelMVars levels.length)
  let mut (shown, hypotheses) := (#[], #[])
  for input in inputs do
    if let .letE _ _ value body _ := claim then
      claim := body.instantiate1 value
      continue
    let .forallE name type body _ := claim | return none
    let given? := (reading.vocabulary.variables[input.fvarId!]?).bind (values.toList.lookup ·)
    let value ← if (← isClass? type).isSome then synthInstance type
      else if ← isProp type then
        hypotheses := hypotheses.push type
        mkSorry type true
      else
        let text := given?.getD (if type.isSort then "Nat" else "default")
        let text := if type.isProp then (given?.getD "true").capitalize else text
        let parsed ← ofExcept (Parser.runParserCategory (← getEnv) `term text)
        let value ← Term.withoutErrToSorry <| Term.withSynthesize (Term.elabTermEnsuringType parsed type)
        let value ← instantiateMVars value
        let written ← if value.isLambda then pure text else textOf value
        shown := shown.push (name.eraseMacroScopes.toString, written)
        pure value
    claim := body.instantiate1 value
  let denial ← instantiateMVars (hypotheses.foldr mkAnd (mkNot claim))
  if denial.hasSorry then return none
  let refutes (tactic : String) := return (← proofBy denial tactic heartbeats).toOption.any (!·.hasSorry)
  unless ← withLCtx {} {} (tactics.anyM refutes) do return none
  return some shown

def respond (goal : MVarId) (last : IO.Ref (Option Reading)) (request : Json) : TermElabM Json :=
  withHeartbeats 400000 do
    let reading : TermElabM Reading := do (← last.get).getDM (throwError "no goal was read")
    match (← field request "ask" : String) with
    | "read" =>
      let theorems? : Option (Array String) ← field request "theorems"
      let (problem, read) ← theorems?.elim (readGoal goal (← field request "is_bare")) (readFile goal <| ·.map (·.toName))
      last.set read
      return problem
    | "display" =>
      let statement ← ofExcept (Statement.ofJson (← field request "statement"))
      display (← reading) statement ((← field request "terms" : Array Json).map .ofJson)
    | "spell" => spelling (← reading)
    | "falsify" =>
      toJson <$> falsified (← reading) (← field request "values") (← field request "tactics")
        (← field request "heartbeats")
    | "taken" =>
      let name := (← field request "name" : String).toName
      return toJson ((← goal.getDecl).lctx.usesUserName name || !(← resolveGlobalName name).isEmpty)
    | other => throwError "unknown request {other}"

end Lemmata.Front
