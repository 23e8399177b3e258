import Lemmata.Compiler
import Lemmata.Indexes
import Lemmata.Screen
import Lemmata.Script

/-! Proving a tactic at a time. -/

open Lean Elab Meta

namespace Lemmata

/-- A proof so far. -/
structure Progress where
  moment : Moment
  steps : Array String := #[]
  /-- How many of them recur: they cite the theorem or its `mutual` block, or hold a `let rec`. -/
  recursions := 0
  citesItself := false

/-- The pieces of a proof so far. Those under binders are not yet joined to the rest. -/
private partial def piecesOf (proof : Expr) : MetaM (Array Expr) := do
  let proof ← instantiateMVars proof
  (proof.collectMVars {}).result.foldlM (init := #[proof]) fun pieces hole => do
    let some delayed ← getDelayedMVarAssignment? hole | return pieces
    return pieces ++ (← piecesOf (.mvar delayed.mvarIdPending))

private def Opened.step (opened : Opened) (progress : Progress) (text : String) :
    ServerM Progress := do
  let (moment, input) := (progress.moment, inputOf text "tactic")
  let tactics ← match opened.parse input with
    | .ok tactics => pure tactics
    | .error error => reject error
  if (tacticsOf tactics).isEmpty then reject "expected a tactic"
  screen moment.coreState.env tactics
  let moment := { moment with coreContext.fileMap := input.fileMap, coreContext.ref := tactics }
  let known := moment.termState.letRecsToLift.length
  let guarded := protectingIndexes #[tactics] ∘ withoutCompiler opened.start.coreState.env
  let ((goals, pieces), next) ← guarded <| moment.resume do
    let goals ← Tactic.run (moment.goals.headD opened.root) do
      Tactic.setGoals moment.goals
      Tactic.evalTactic tactics
      Term.synthesizeSyntheticMVarsNoPostponing
    let locals := (← get).letRecsToLift
    let proofs := moment.goals.map .mvar ++ (locals.take (locals.length - known)).map (·.val)
    return (goals, ← proofs.toArray.flatMapM (piecesOf ·))
  let isCitation (term : Expr) := term.isFVar && opened.recursive.contains term.fvarId!
  -- One pass serves the usual step, which has neither.
  let marked := pieces.filter fun piece =>
    (piece.find? fun term => term.isConstOf ``sorryAx || isCitation term).isSome
  if marked.any (·.hasSorry) then reject "the tactic admits a goal: its proof holds `sorry`"
  let recurs := !marked.isEmpty || next.termState.letRecsToLift.length > known
  return { moment := { next with goals }, steps := progress.steps.push text,
           recursions := progress.recursions + recurs.toNat,
           citesItself := progress.citesItself || !marked.isEmpty }

/-- Elaborates the theorem's whole command with these steps, as `lean` would in the file. -/
private def Opened.elaborateWhole (opened : Opened) (progress : Progress) (before : Command.State)
    (withLinters := false) : ServerM Environment := do
  let site := opened.site
  let input := inputOf (← opened.written progress.steps progress.citesItself) site.input.fileName
  let command ← match parseAll topLevelCommand (parserContext before) input (startOf site.command) with
    | .ok command => pure command
    | .error error => reject error
  let isOurs (stated : Stated) := startOf stated.command == startOf site.stated.command
  let some stated := (statedIn command).find? isOurs | reject "the steps are no proof's body"
  screen before.env stated.proof[1]
  let skipped ← IO.mkRef #[]
  let after ← protectingIndexes #[stated.proof] <|
    withoutCompiler opened.start.coreState.env (elaborate input before command withLinters)
      (skip := fun names => skipped.modify (·.push names))
  if let some error ← firstError? after.messages then reject error
  -- `lean` refuses a `let rec` that has no code. Nothing is left that could run it.
  unless before.scopes.head!.isNoncomputable do
    discard <| { opened.start with coreState.env := after.env }.resume do
      (← skipped.get).forM (compileDecls ·)
  return after.env

/-- Refuses a recursion that does not end at the step that makes it, and not only at the last. -/
private def Opened.checkTermination (opened : Opened) (progress : Progress) : ServerM Unit := do
  -- The source's hints are for a finished proof: a `decreasing_by` expects all of its goals.
  if (statedIn opened.site.command).any (·.terminationHints.getPos?.isSome) then return
  let before := opened.site.before
  let scopes := before.scopes.modifyHead fun scope =>
    { scope with opts := warningAsError.set scope.opts false }
  let steps := progress.steps.push "all_goals sorry"
  discard <| opened.elaborateWhole { progress with steps } { before with scopes }

/-- Any attribute but `simp` may fail on the finished theorem. -/
private def hasAttributes (stated : Stated) : Bool :=
  (stated.command[0].find? fun part =>
    part.isOfKind ``Parser.Term.attrInstance && !part[1].isOfKind ``Parser.Attr.simp).isSome

private def Opened.finish (opened : Opened) (last : Progress) (axioms : Array Name) :
    ServerM Unit := do
  let (proof, _) ← last.moment.resume <| opened.root.withContext do
    instantiateMVars (← mkLambdaFVars (← parameters) (← instantiateMVars (.mvar opened.root)))
  let (site, claim) := (opened.site, opened.claim axioms)
  let isStrict := warningAsError.get claim.options
  let isMutual := opened.recursive.size > 1
  let known := (collectLevelParams {} opened.statement).params
  if let some level := (collectLevelParams {} proof).params.find? (!known.contains ·) then
    unless isMutual do reject s!"the proof uses the universe `{level}`, which the statement does not"
  let isUnfinished := last.recursions > 0 || isMutual || proof.hasLevelMVar
  -- The steps' own term is the theorem's, unless Lean has more to do once the tactics end.
  unless isUnfinished do
    audit claim last.moment.coreState.env proof
    unless isStrict || hasAttributes site.stated do return
  let env ← opened.elaborateWhole last site.before (withLinters := isStrict)
  let some (.thmInfo info) := declared? env (fullName site.before site.stated.name?.get!)
    | reject "the proof does not define the theorem"
  -- A `mutual` block gives each theorem the section variables of all.
  if isUnfinished then audit { claim with statement := info.type } env info.value

/-- Runs the tactics in turn. No goal is left only if the proof has passed its audit. -/
def Opened.run (opened : Opened) (progress : Progress) (tactics : Array String)
    (axioms : Array Name) : ServerM Progress := do
  let next ← tactics.foldlM opened.step progress
  if next.moment.goals.isEmpty then opened.finish next axioms
  else if next.recursions > progress.recursions then opened.checkTermination next
  return next

end Lemmata
