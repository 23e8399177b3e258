import Lemmata.Front.Requests
import Lemmata.Moment

/-! Filling a file's `sorry`s: finding them, elaborating text from a kept state, and asking about the
goal at one of them. `lemmata/lean/document.py` is the client. -/

open Lean Elab

namespace Lemmata

structure Workshop where
  /-- The client knows each by its place. -/
  states : Array Command.State := #[]
  /-- The goal that is being asked about. -/
  moment : Option Moment := none
  reading : IO.Ref (Option Front.Reading)

def Workshop.keep (workshop : IO.Ref Workshop) (state : Command.State) : IO Nat :=
  workshop.modifyGet fun it => (it.states.size, { it with states := it.states.push state })

private def isSorry (part : Syntax) : Bool :=
  [``Parser.Term.sorry, ``Parser.Tactic.tacticSorry, ``Parser.Tactic.tacticAdmit].contains part.getKind

private partial def sorriesIn (part : Syntax) : Array Syntax :=
  if isSorry part then #[part] else part.getArgs.flatMap sorriesIn

private def errorsIn (messages : MessageLog) : IO (Array Json) :=
  (messages.toArray.filter (·.severity matches .error)).mapM fun message => do
    return json% { line : $(message.pos.line), column : $(message.pos.column + 1),
                   text : $(← message.data.toString) }

private def holesJson (state : Command.State) (stated : Stated) : Option Json := do
  let sorries := sorriesIn stated.proof
  guard (!sorries.isEmpty && (stated.isTheorem || stated.keyword == "example"))
  let isWhole := stated.proof[1] == sorries[0]! || stated.tactics? == some sorries
  return json% {
    name : $(stated.name?.map (fullName state · |>.toString)), is_whole : $(isWhole),
    written : $(stated.name?.map (·.toString)), start : $(startOf stated.command),
    keyword : $(startOf stated.command[1]),
    statement : $((startOf stated.signature, endOf stated.signature)),
    is_private : $((stated.command[0].find? (·.isOfKind ``Parser.Command.private)).isSome),
    holes : $(sorries.map fun it => json% {
      start : $(startOf it), stop : $(endOf it), is_tactic : $(!it.isOfKind ``Parser.Term.sorry) }) }

/-- Elaborates the whole file. Gives each command that has open theorems or errors, with the state
before it; the place of every `sorry`; and the place after the last command that ends no scope, with
the state there. -/
def survey (workshop : IO.Ref Workshop) (source : Source) : ServerM Json := do
  let mut (state, parser, found, sorries) := (source.state, source.parser, #[], #[])
  let mut (previous, last, lastState) := (parser.pos.byteIdx, parser.pos.byteIdx, state)
  repeat
    let (command, next, messages) := Parser.parseCommand source.input (parserContext state) parser {}
    let isEnd := Parser.isTerminalCommand command
    let after ← if isEnd then pure { state with messages := {} } else elaborate source.input state command
    -- As in `lean`, what comes of elaborating a command that does not parse is not shown.
    let errors ← errorsIn (if command.hasMissing then messages else messages ++ after.messages)
    let theorems := (statedIn command).filterMap (holesJson state)
    if (command.find? (·.getId == `debug.skipKernelTC)).isSome then
      refuseProblem s!"{source.input.fileName}: `debug.skipKernelTC` turns the kernel off"
    if !errors.isEmpty || !theorems.isEmpty then
      found := found.push <| json% {
        start : $(startOf command), stop : $(endOf command), theorems : $(theorems),
        errors : $(errors), state : $(← Workshop.keep workshop state), after : $(previous) }
    sorries := sorries ++ (sorriesIn command).map startOf
    if isEnd then break
    (state, parser, previous) := (after, next, endOf command)
    unless command.isOfKind ``Parser.Command.end do (last, lastState) := (endOf command, state)
  return json% { commands : $(found), sorries : $(sorries), last : $(last),
                 state : $(← Workshop.keep workshop lastState) }

private def withOption (state : Command.State) (change : Options → Options) : Command.State :=
  { state with scopes := state.scopes.modifyHead fun scope => { scope with opts := change scope.opts } }

/-- A trial gets no more than the file allows, and no more depth than usual: `simp` may loop. The
linter tells which arguments can go. -/
private def limited (heartbeats : Nat) (options : Options) : Options :=
  let allowed := maxHeartbeats.get options
  let options := maxHeartbeats.set options (if allowed == 0 then heartbeats else min allowed heartbeats)
  let options := (options.setBool `linter.unusedSimpArgs true).setBool `warningAsError false
  maxRecDepth.set options (min (maxRecDepth.get options) maxRecDepth.defValue)

/-- Elaborates the commands of `text`. With `heartbeats` for each, it is a trial. -/
private def elaborateAll (start : Command.State) (text : String) (heartbeats : Option Nat) :
    ServerM (Command.State × MessageLog) := do
  let (input, usual) := (inputOf text "proof", start.scopes.head!.opts)
  let mut state := heartbeats.elim start (withOption start <| limited ·)
  -- The parser of commands expects a token.
  let skipped := Parser.whitespace.run input (parserContext state) {} (Parser.mkParserState text)
  let mut (parser, log) := (({ pos := skipped.pos } : Parser.ModuleParserState), ({} : MessageLog))
  repeat
    let (command, next, messages) := Parser.parseCommand input (parserContext state) parser {}
    log := log ++ messages
    if Parser.isTerminalCommand command then break
    (state, parser) := (← elaborate input state command (withLinters := heartbeats.isSome), next)
    log := log ++ state.messages
  return (if heartbeats.isSome then withOption state fun _ => usual else state, log)

private def axiomsOf (env : Environment) (name : Name) : Array Name :=
  let _ : MonadEnv (StateM Environment) := { getEnv := get, modifyEnv := modify }
  (collectAxioms (m := StateM Environment) name).run' env

/-- The constants that a declaration names, and that rest on more than the standard axioms. -/
private partial def culpritsIn (env : Environment) (info : ConstantInfo) : Array Name :=
  info.getUsedConstantsAsSet.toArray.flatMap fun name =>
    if (axiomsOf env name).all Front.standardAxioms.contains then #[]
    else if name.getPrefix == info.name && (privateToUserName name).isInternalDetail then
      (env.find? name).elim #[] (culpritsIn env)
    else #[privateToUserName name]

/-- Gives the errors, Lean's remarks, the heartbeats in thousands, the axioms of the theorem `name` with
the constants that bring any but the standard ones, and unless it is a trial the state. -/
def extend (workshop : IO.Ref Workshop) (start : Command.State) (text : String)
    (heartbeats : Option Nat) (name : Option Name) : ServerM Json := do
  let before ← IO.getNumHeartbeats
  let (state, log) ← elaborateAll start text heartbeats
  let spent := ((← IO.getNumHeartbeats) - before) / 1000
  let remarks ← (log.toArray.filter (·.severity matches .warning)).mapM (·.data.toString)
  let info? := name.bind fun name => declared? state.env (fullName start name)
  let axioms? := info?.map (axiomsOf state.env ·.name)
  let isStandard := axioms?.all (·.all Front.standardAxioms.contains)
  let culprits := if isStandard then #[] else info?.elim #[] (culpritsIn state.env)
  return json% {
    errors : $(← errorsIn log), remarks : $(remarks), heartbeats : $(spent),
    axioms : $(axioms?.map (·.map (·.toString))), culprits : $(culprits.map (·.toString)),
    state : $(← if heartbeats.isNone then some <$> Workshop.keep workshop { state with infoState := {} } else pure none) }

/-- Elaborates the command `text` as far as the `sorry` at the byte `place`, and keeps its goal. -/
def focus (workshop : IO.Ref Workshop) (state : Command.State) (text : String) (place : Nat) :
    ServerM Unit := do
  let input := inputOf text "theorem"
  let (command, _) := Parser.parseCommand input (parserContext state) {} {}
  let capturing ← command.replaceM fun part => do
    unless isSorry part && startOf part == place do return none
    return if part.isOfKind ``Parser.Term.sorry then Unhygienic.run `(by $capturingTactic:tactic) |>.raw
      else capturingTactic.raw
  discard <| elaborate input state capturing
  let some (_, _, moment) ← captured.swap none | reject "Lean does not reach this `sorry`"
  let goal := moment.goals.head!
  let (isProof, _) ← moment.resume <| goal.withContext do Meta.isProp (← goal.getType)
  unless isProof do reject "this `sorry` stands for a value, and not for a proof"
  workshop.modify ({ · with moment })

def consult (workshop : IO.Ref Workshop) (request : Json) : ServerM Json := do
  let current ← workshop.get
  let some moment := current.moment | reject "no goal is in focus"
  let (reply, after) ← { moment with heartbeats := 0 }.resume <|
    Front.respond moment.goals.head! current.reading request
  workshop.modify ({ · with moment := after })
  return reply

end Lemmata
