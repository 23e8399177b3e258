import Lemmata.Holes
import Lemmata.Premises
import Lemmata.Statement
import Lemmata.Steps
import Lemmata.Verify

/-! The server: one JSON request a line, and one reply for each. `client.py` is its client. -/

open Lean Lemmata
open Front (field)

structure Session where
  sources : Std.HashMap Nat (IO.Ref Source) := {}
  opened : Option Opened := none
  /-- The open proof's state after each step, its start first. -/
  stack : Array Progress := #[]
  /-- The statement last verified against, with its header: proofs come in groups. -/
  posed : Option (Nat × String × Opened) := none
  workshop : IO.Ref Workshop

def optionsOf (settings : Array (String × String)) : Options :=
  settings.foldl (fun options (name, value) => options.set name.toName value) {}

def answer (session : IO.Ref Session) (request : Json) : ServerM Json := do
  let current ← session.get
  let source : IO (IO.Ref Source) := do
    current.sources[(← field request "source" : Nat)]?.getDM (throw (.userError "unknown source"))
  let opened : IO Opened := current.opened.getDM (throw (.userError "no proof is open"))
  let progress : IO Progress := do
    current.stack[(← field request "depth" : Nat)]?.getDM (throw (.userError "unknown depth"))
  let axioms : IO (Array Name) := return (← field request "axioms" : Array String).map (·.toName)
  let state : IO Elab.Command.State := do
    (← current.workshop.get).states[(← field request "state" : Nat)]?.getDM (throw (.userError "unknown state"))
  match (← field request "op" : String) with
  | "load" =>
    let loaded ← Source.load (← field request "text") (← field request "path")
      (← field request "module" : String).toName (optionsOf (← field request "options"))
    let sources := (← field request "drop" : Array Nat).foldl (·.erase ·) current.sources
    session.set { current with sources := sources.insert (← field request "source") (← IO.mkRef loaded) }
    return .null
  | "scan" =>
    scan (← source) ((← field request "name" : Option String).map (·.toName))
    let sites := (← (← source).get).sites.extract (← field request "known")
    return .arr (sites.map fun (name, site) => site.outline name)
  | "open" =>
    let site ← match (← field request "statement" : Option String) with
      | some statement => poseAfter (← source) statement (isForVerifier := false)
      | none => do
        let some (_, site) := (← (← source).get).sites[(← field request "theorem" : Nat)]?
          | throwThe IO.Error (.userError "unknown theorem")
        pure site
    let opened ← site.open
    session.set { current with opened, stack := #[{ moment := opened.start }] }
    opened.start.goalsJson
  | "run" =>
    let next ← (← opened).run (← progress) (← field request "tactics") (← axioms)
    let goals ← next.moment.goalsJson
    checkTime
    let kept := current.stack.extract 0 ((← field request "depth") + 1)
    session.set { current with stack := kept.push next }
    return goals
  | "dump" =>
    let last ← current.stack.back?.getDM (throwThe IO.Error (.userError "no proof is open"))
    return ← (← opened).written last.steps last.citesItself
  | "verify" =>
    let (number, statement) := ((← field request "source" : Nat), ← field request "statement")
    let posed ← match current.posed.filter fun (n, text, _) => n == number && text == statement with
      | some (_, _, posed) => pure posed
      | none => (← poseAfter (← source) statement (isForVerifier := true)).open
    session.set { current with posed := (number, statement, posed) }
    if let some readings ← (field request "readings" : IO (Option _)) then
      posed.verify (← (← source).get) readings (← axioms)
    return .null
  | "premises" => return premises (← opened).start (← field request "local")
  | "keywords" => return ← goalKeywords (← progress).moment
  | "describe" => describe (← opened).start (← field request "names") (← field request "values")
  | "survey" => survey current.workshop (← (← source).get)
  | "extend" =>
    extend current.workshop (← state) (← field request "text") (← field request "heartbeats")
      ((← field request "name" : Option String).map (·.toName))
  | "focus" =>
    focus current.workshop (← state) (← field request "text") (← field request "place")
    return .null
  | "consult" => consult current.workshop request
  | other => throwThe IO.Error (.userError s!"unknown request {other}")

/-- Cancels the request in hand when its time is up. The client ends those that take no notice. -/
def watch (alarm : IO.Ref (Option (Nat × IO.CancelToken))) : IO Unit := do
  repeat
    IO.sleep 20
    if let some (deadline, token) ← alarm.get then
      if (← IO.monoMsNow) ≥ deadline then token.set

def reply (status : String) (value : Json) : Json := json% { status : $(status), value : $(value) }

def main (arguments : List String) : IO UInt32 := do
  initSearchPath arguments.head!
  let (requests, replies) := (← IO.getStdin, ← IO.getStdout)
  discard <| IO.setStdout (← IO.getStderr)
  let workshop ← IO.mkRef ({ reading := ← IO.mkRef none } : Workshop)
  let (session, alarm) := (← IO.mkRef ({ workshop } : Session), ← IO.mkRef none)
  discard <| IO.asTask (watch alarm) .dedicated
  repeat
    let line ← requests.getLine
    if line.isEmpty then break
    let token ← IO.CancelToken.new
    let outcome ← EIO.toBaseIO do
      let request ← IO.ofExcept (Json.parse line)
      alarm.set (some ((← IO.monoMsNow) + (← field request "milliseconds"), token))
      (answer session request token).run
    alarm.set none
    let isLate ← token.isSet
    let response := match outcome with
      | .ok (.ok value) => reply "ok" value
      | .ok (.error (.rejected message)) => reply (if isLate then "timeout" else "rejected") message
      | .ok (.error (.illPosed message)) => reply "ill-posed" message
      | .ok (.error .otherImports) => reply "other-imports" .null
      | .error error => reply "error" (toString error)
    -- The mark tells replies from whatever a tactic's own thread may print.
    replies.putStr s!"\x01{response.compress}\n"
    replies.flush
  IO.Process.exit 0
