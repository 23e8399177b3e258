import Lemmata.Front.Requests

/-! The tactic `lemmata?`. It starts `lemmata tactic`, which asks about the goal and tries proofs on
it, one JSON line at a time, until it has a verdict. `lemmata/lean/tactic.py` is the other side. -/

open Lean Elab Tactic

register_option lemmata.timeout : Nat := {
  defValue := 10, descr := "the seconds for which `lemmata?` looks for a proof" }

register_option lemmata.command : String := {
  defValue := "lemmata", descr := "the program that `lemmata?` runs" }

namespace Lemmata.Front

/-- Beyond its time limit the program may finish writing a proof that it has found. -/
private def graceSeconds := 30

/-- Waits without blocking, so that the editor can cancel. -/
private def nextLine (output : IO.FS.Handle) (deadline : Nat) : CoreM String := do
  let line ← IO.asTask output.getLine .dedicated
  while !(← IO.hasFinished line) do
    Core.checkInterrupted
    if (← IO.monoMsNow) > deadline then throwError "lemmata? ran out of time"
    IO.sleep 2
  IO.ofExcept line.get

private def replyTo (goal : MVarId) (reading : IO.Ref (Option Reading)) (request : Json) :
    TermElabM Json := tryCatchRuntimeEx
  (do
    if (← field request "ask" : String) != "try" then
      return json% { value : $(← respond goal reading request) }
    let tactics ← field request "tactics"
    discard <| ofExcept (← proofBy (← goal.getType) tactics (← field request "heartbeats"))
    return json% { value : null })
  fun error => return json% { error : $(← error.toMessageData.toString) }

/-- The tactics that prove `goal`. Anything else is an error. -/
private def search (goal : MVarId) (seconds : Nat) : TermElabM String := do
  let command := lemmata.command.get (← getOptions)
  let child ← IO.Process.spawn {
    cmd := command, args := #["tactic", "--timeout", toString seconds],
    stdin := .piped, stdout := .piped, stderr := .piped }
  let complaints ← IO.asTask child.stderr.readToEnd .dedicated
  let deadline := (← IO.monoMsNow) + 1000 * (seconds + graceSeconds)
  let reading ← IO.mkRef none
  try
    repeat
      let line ← nextLine child.stdout deadline
      if line.isEmpty then break
      -- A child that cannot start may flush what Lean itself had buffered.
      let .ok request := Json.parse line | continue
      if let .ok proof := request.getObjValAs? String "proof" then return proof
      if let .ok failure := request.getObjValAs? String "failure" then throwError failure
      let reply ← replyTo goal reading request
      -- If it has ended, the next read says so, and its complaints say why.
      discard (child.stdin.putStrLn reply.compress *> child.stdin.flush).toBaseIO
    throwError "`{command} tactic` ended early. Is Lemmata installed, and on the path or named by \
      the option `lemmata.command`?\n{← IO.ofExcept complaints.get}"
  finally
    child.kill
    discard child.wait

/-- `proof` as it must be written in the place of `call`. -/
private def laidOut (call : Syntax) (proof : String) : CoreM String := do
  let (file, start) := (← getFileMap, call.getPos?.getD 0)
  let before := (String.Pos.Raw.extract file.source (file.lineStart (file.toPosition start).line) start)
  let indented (column : Nat) (text : String) := text.replace "\n" ("\n".pushn ' ' column)
  if proof.contains '\n' && before.endsWith "by " then
    return indented ((before.toList.takeWhile (· == ' ')).length + 2) ("\n" ++ proof)
  return indented before.length proof

/--
Looks for a proof by induction, inventing the lemmas that it needs, and offers it as "Try this". The
proof needs only Lean. If there is none it shows a counterexample, or where it is stuck.

`lemmata? (timeout := 60)` looks for so many seconds, in place of the option `lemmata.timeout`.
-/
syntax (name := suggest) "lemmata?" (atomic(" (" &"timeout") " := " num ")")? : tactic

@[tactic suggest] def evalSuggest : Tactic := fun call => withMainContext do
  let seconds := call[1][3].isNatLit?.getD (lemmata.timeout.get (← getOptions))
  if seconds == 0 then throwError "the time limit of `lemmata?` must be a second or more"
  let (goal, saved, spent) := (← getMainGoal, ← Tactic.saveState, ← IO.getNumHeartbeats)
  -- The search has its own limit, and is not charged to the theorem.
  let proof ← try search goal seconds finally IO.setNumHeartbeats spent
  saved.restore (restoreInfo := true)
  -- Its places are not the file's, so linters and hovers must not see it.
  let term ← withEnableInfoTree false <| Term.withoutErrToSorry <|
    elabTermEnsuringType (← parsedProof proof) (← goal.getType)
  closeMainGoal `lemmata? term
  Meta.Tactic.TryThis.addSuggestion call
    { suggestion := .string (← laidOut call proof), messageData? := toMessageData proof }

end Lemmata.Front
