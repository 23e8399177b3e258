import Lemmata.Audit
import Lemmata.Source

/-! Proof states that can be kept and resumed, and the first of them. -/

open Lean Elab Meta

namespace Lemmata

/-- All that elaboration knows between two tactics. It is immutable, so keeping it is free. -/
structure Moment where
  coreContext : Core.Context
  coreState : Core.State
  metaContext : Meta.Context
  metaState : Meta.State
  termContext : Term.Context
  termState : Term.State
  goals : List MVarId
  /-- Spent on the proof so far. As in a file, the limit is for the whole proof. -/
  heartbeats : Nat := 0

structure Opened where
  site : Site
  root : MVarId
  statement : Expr
  /-- How Lean offers the theorem, and the others of its `mutual` block, to a recursive proof. -/
  recursive : Array FVarId
  start : Moment

def Moment.resume (moment : Moment) (action : TermElabM α) : ServerM (α × Moment) := do
  let began := (← IO.getNumHeartbeats) - moment.heartbeats
  let context := { moment.coreContext with initHeartbeats := began, cancelTk? := some (← read) }
  let run := ((action.run moment.termContext moment.termState).run moment.metaContext
    moment.metaState).run context moment.coreState
  match ← run.toBaseIO with
  | .error error => reject (← error.toMessageData.toString)
  | .ok (((result, termState), metaState), coreState) =>
    if let some error ← firstError? coreState.messages then reject error
    let heartbeats := (← IO.getNumHeartbeats) - began
    return (result, { moment with coreState, metaState, termState, heartbeats })

def Moment.parserContext (moment : Moment) : Parser.ParserModuleContext :=
  { moment.coreContext with env := moment.coreState.env }

/-- The variables and hypotheses of the statement. -/
def parameters : MetaM (Array Expr) :=
  return (← getLCtx).foldl (init := #[]) fun found each =>
    if each.isAuxDecl then found else found.push each.toExpr

initialize captured : IO.Ref (Option (Expr × Array FVarId × Moment)) ← IO.mkRef none

/-- Stands in for a theorem's proof. It keeps the first state and ends the command, so the
theorem is never declared. -/
private def capture : Tactic.Tactic := fun _ => Tactic.withMainContext do
  let goal ← Tactic.getMainTarget
  let root ← mkFreshExprSyntheticOpaqueMVar goal
  -- A `def` leaves its universes open, for its body to choose.
  let statement ← Term.levelMVarToParam (← instantiateMVars (← mkForallFVars (← parameters) goal))
  let recursive := (← getLCtx).foldl (init := #[]) fun found each =>
    if each.isAuxDecl then found.push each.fvarId else found
  captured.set <| some (statement, recursive, {
    coreContext := ← readThe Core.Context, coreState := ← getThe Core.State,
    metaContext := ← readThe Meta.Context, metaState := ← getThe Meta.State,
    termContext := ← readThe Term.Context, termState := ← getThe Term.State,
    goals := [root.mvarId!] })
  throw (.internal interruptExceptionId)

initialize Tactic.tacticElabAttribute.addBuiltin `Lemmata.capture `Lemmata.capture capture

def capturingTactic : TSyntax `tactic := ⟨mkNode `Lemmata.capture #[]⟩

private def capturingProof : Syntax :=
  Unhygienic.run `(Parser.Command.declValSimple| := by $capturingTactic:tactic)

def Site.withProof (site : Site) (proof : Syntax) : Syntax :=
  site.stated.replaceIn site.command (site.stated.withProof proof)

def Site.open (site : Site) : ServerM Opened := do
  if let some flaw := site.flaw then refuseProblem flaw
  let after ← elaborate site.input site.before (site.withProof capturingProof)
  let found ← captured.swap none
  let messages := (found.map (·.2.2.coreState.messages)).getD {} ++ after.messages
  if let some error ← firstError? messages (withPlace := true) then refuseProblem error
  let some (statement, recursive, start) := found | refuseProblem "the statement does not elaborate"
  if statement.hasSorry || statement.hasMVar then refuseProblem "the statement has a hole"
  return { site, root := start.goals.head!, statement, recursive, start }

def Opened.claim (opened : Opened) (axioms : Array Name) : Claim :=
  { env := opened.start.coreState.env, options := opened.start.coreContext.options,
    statement := opened.statement, isTheorem := opened.site.stated.isTheorem, axioms }

end Lemmata
