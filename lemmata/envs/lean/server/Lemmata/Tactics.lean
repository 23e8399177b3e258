import Lemmata.Audit
import Lemmata.Screen
import Lemmata.Source

/-! Proof states that can be kept, resumed and printed. -/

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
  name : Name
  root : MVarId
  statement : Expr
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

initialize captured : IO.Ref (Option (Expr × Moment)) ← IO.mkRef none

/-- Stands in for a theorem's proof. It keeps the first state and ends the command, so the
theorem is never declared. -/
private def capture : Tactic.Tactic := fun _ => do
  let goal ← (← Tactic.getMainGoal).getDecl
  -- Lean offers the theorem to its own proof, for recursion.
  let locals := goal.lctx.foldl (init := goal.lctx) fun locals each =>
    if each.isAuxDecl then locals.erase each.fvarId else locals
  withLCtx locals goal.localInstances do
    let root ← mkFreshExprSyntheticOpaqueMVar goal.type
    let statement ← instantiateMVars (← mkForallFVars locals.getFVars goal.type)
    captured.set <| some (statement, {
      coreContext := ← readThe Core.Context, coreState := ← getThe Core.State,
      metaContext := ← readThe Meta.Context, metaState := ← getThe Meta.State,
      termContext := ← readThe Term.Context, termState := ← getThe Term.State,
      goals := [root.mvarId!] })
  throw (.internal interruptExceptionId)

initialize Tactic.tacticElabAttribute.addBuiltin `Lemmata.capture `Lemmata.capture capture

private def capturingProof : Syntax := Unhygienic.run do
  let tactic : TSyntax `tactic := ⟨mkNode `Lemmata.capture #[]⟩
  `(Parser.Command.declValSimple| := by $tactic:tactic)

def Site.open (site : Site) : ServerM Opened := do
  if let some flaw := site.flaw then refuseProblem flaw
  let after ← elaborate site.input site.before (withProof site.command capturingProof)
  let found ← captured.swap none
  let messages := (found.map (·.2.coreState.messages)).getD {} ++ after.messages
  if let some error ← firstError? messages (withPlace := true) then refuseProblem error
  let some (statement, start) := found | refuseProblem "the statement does not elaborate"
  if statement.hasSorry || statement.hasMVar then refuseProblem "the statement has a hole"
  return { site, name := start.termContext.declName?.getD .anonymous, root := start.goals.head!,
           statement, start }

def Opened.claim (opened : Opened) (axioms : Array Name) : Claim :=
  { env := opened.start.coreState.env, options := opened.start.coreContext.options,
    statement := opened.statement, axioms }

private def Moment.parserContext (moment : Moment) : Parser.ParserModuleContext :=
  { moment.coreContext with env := moment.coreState.env }

private def Moment.parse (moment : Moment) (text : String) : Except String Syntax :=
  parseAll Parser.Tactic.tacticSeq moment.parserContext text

/-- Whether the proof of `goal` so far holds a `sorry`, under binders too. -/
private partial def isAdmitted (goal : MVarId) : MetaM Bool := do
  let proof ← instantiateMVars (.mvar goal)
  if proof.hasSorry then return true
  (proof.collectMVars {}).result.anyM fun hole => do
    let some delayed ← getDelayedMVarAssignment? hole | return false
    isAdmitted delayed.mvarIdPending

def Moment.step (moment : Moment) (text : String) : ServerM Moment := do
  let some first := moment.goals.head? | reject "No goals to be solved"
  let tactics ← match moment.parse text with
    | .ok tactics => pure tactics
    | .error error => reject error
  if (tacticsOf tactics).isEmpty then reject "expected a tactic"
  screen moment.coreState.env tactics
  let moment := { moment with coreContext.fileMap := text.toFileMap, coreContext.ref := tactics }
  let ((goals, admitted), next) ← withoutCompiler <| moment.resume do
    let goals ← Tactic.run first do
      Tactic.setGoals moment.goals
      Tactic.evalTactic tactics
      Term.synthesizeSyntheticMVarsNoPostponing
    return (goals, ← moment.goals.anyM (isAdmitted ·))
  if admitted then reject "the tactic admits a goal: its proof holds `sorry`"
  return { next with goals }

def Opened.finish (opened : Opened) (last : Moment) (axioms : Array Name) : ServerM Unit := do
  let (proof, _) ← last.resume <| opened.root.withContext do
    instantiateMVars (← mkLambdaFVars (← getLCtx).getFVars (← instantiateMVars (.mvar opened.root)))
  audit (opened.claim axioms) last.coreState.env proof

def display (term : Expr) : MetaM String :=
  return (← ppExpr (← instantiateMVars term)).pretty 100

private def goalJson (goal : MVarId) : MetaM Json := do
  let declaration ← goal.getDecl
  let locals : LocalContext := declaration.lctx.sanitizeNames.run' { options := ← getOptions }
  withLCtx locals declaration.localInstances do
    let mut hypotheses := #[]
    for each in locals do
      unless each.isImplementationDetail do
        hypotheses := hypotheses.push <| json% {
          name : $(each.userName.toString (escape := false)), type : $(← display each.type),
          value : $(← each.value?.mapM display) }
    let name := declaration.userName.eraseMacroScopes
    return json% {
      hypotheses : $(hypotheses), conclusion : $(← display declaration.type),
      name : $(if name.isAnonymous then none else some name.toString) }

def Moment.goalsJson (moment : Moment) : ServerM Json := do
  let (goals, _) ← { moment with heartbeats := 0 }.resume (moment.goals.mapM (goalJson ·))
  return toJson goals

/-- Whether these steps mean the same when they are written one under another. -/
def Moment.canStack (moment : Moment) (steps : Array String) : Bool :=
  let parse text := (moment.parse text).toOption.map tacticsOf
  match steps.mapM parse, parse ("\n".intercalate steps.toList) with
  | some apart, some together => apart.flatten.isEqv together Syntax.structEq
  | _, _ => false

/-- Checks a whole proof, which starts at its `:=`, as the body of the posed theorem. -/
private def Opened.check (opened : Opened) (text : String) (proof : Syntax) (axioms : Array Name) :
    ServerM Unit := do
  screen opened.site.before.env proof
  let input := Parser.mkInputContext text "proof" (normalizeLineEndings := false)
  let after ← withoutCompiler <|
    elaborate input opened.site.before (withProof opened.site.command proof)
  if let some error ← firstError? after.messages then reject error
  let some (.thmInfo info) := after.env.toKernelEnv.find? opened.name
    | reject "the proof does not define the theorem"
  audit (opened.claim axioms) after.env info.value

/-- Succeeds if any reading of an answer is a proof. The error is that of the first that parses. -/
def Opened.verify (opened : Opened) (readings : Array String) (axioms : Array Name) :
    ServerM Unit := do
  let before := opened.site.input.inputString ++ "\n"
  let mut tried : Array Syntax := #[]
  let mut unparsed := none
  let mut failure := none
  for reading in readings do
    match parseAll Parser.Command.declVal opened.start.parserContext reading before with
    | .error error => unparsed := unparsed <|> some error
    | .ok proof =>
      if tried.any (·.structEq proof) then continue
      tried := tried.push proof
      match ← (opened.check (before ++ reading) proof axioms (← read)).run with
      | .ok () => return
      | .error (.rejected error) => failure := failure <|> some error
      | .error other => throwThe Refusal other
      checkTime
  reject ((failure <|> unparsed).getD "the answer holds no proof")

end Lemmata
