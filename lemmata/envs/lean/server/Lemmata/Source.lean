import Lemmata.Declaration
import Lemmata.Layout

/-! Files and headers. Each is elaborated once, as far as needed, with a snapshot at each theorem. -/

open Lean Elab

namespace Lemmata

/-- Something to prove, with the command that it is in and all that precedes that. -/
structure Site where
  input : Parser.InputContext
  before : Command.State
  command : Syntax
  stated : Stated
  /-- What is wrong with the text before it. -/
  flaw : Option String

structure Source where
  input : Parser.InputContext
  parser : Parser.ModuleParserState
  state : Command.State
  flaw : Option String := none
  sites : Array (Name × Site) := #[]
  /-- All so far, since an answer may repeat them. -/
  commands : Array Syntax := #[]
  /-- Parsed, and elaborated only when something after it is needed. -/
  pending : Option Syntax := none
  finished := false

/-- Runs one command. The messages of the result are that command's. -/
def elaborate (input : Parser.InputContext) (state : Command.State) (command : Syntax)
    (withLinters := false) : ServerM Command.State := do
  let context : Command.Context := {
    fileName := input.fileName, fileMap := input.fileMap, cmdPos := command.getPos?.getD 0,
    ref := command, snap? := none, cancelTk? := some (← read) }
  -- A proof that is left to another thread would report nothing here.
  let state := if !Elab.async.get state.scopes.head!.opts then state else
    { state with scopes := state.scopes.modifyHead fun scope =>
        { scope with opts := Elab.async.set scope.opts false } }
  let result ← IO.mkRef { state with messages := {}, infoState := { enabled := withLinters } }
  -- Hygiene tells the names of different commands apart by this hash.
  let action := Command.withInitQuotContext (some (hash context.cmdPos.byteIdx)) <|
    Command.withLoggingExceptions <|
      if withLinters then Command.elabCommandTopLevel command else Command.elabCommand command
  discard <| IO.FS.withIsolatedStreams (m := BaseIO) (action context result).toBaseIO
  checkTime
  result.get

initialize imported : IO.Ref (Option (String × Environment)) ← IO.mkRef none

private def importOnce (header : HeaderSyntax) (input : Parser.InputContext) :
    ServerM Environment := do
  let wanted := toString (repr (header.isModule, header.imports))
  if let some (loaded, env) ← imported.get then
    return ← if loaded == wanted then pure env else throwThe Refusal .otherImports
  unsafe enableInitializersExecution
  let (env, messages) ← processHeader header {} {} input (leakEnv := true)
  if let some error ← firstError? messages then refuseProblem error
  -- Else each update of a copy would count references across the whole environment.
  let env ← unsafe Runtime.markPersistent env
  imported.set (wanted, env)
  return env

def Source.load (text path : String) (module : Name) (options : Options) : ServerM Source := do
  let input := inputOf text path
  let (header, parser, messages) ← Parser.parseHeader input
  if let some error ← firstError? messages (withPlace := true) then refuseProblem error
  let env := (← importOnce header input).setMainModule module
  let options ← Language.Lean.reparseOptions options
  return { input, parser, state := Command.mkState env {} options }

private def skipsKernel (command : Syntax) : Bool :=
  (command.find? (·.getId == `debug.skipKernelTC)).isSome

/-- An error in parsing the proof is no flaw, since that is replaced. One before it is, even in text
that the parser skipped to reach the command. -/
private def flawBefore? (input : Parser.InputContext) (stated : Stated) (messages : MessageLog) :
    IO (Option String) := do
  -- A proof may be left out, but a statement that breaks off within a line would say less.
  let leftOut? := do
    let next ← stated.signature.getTrailingTailPos?
    guard (!stated.signature.hasMissing && (input.atEnd next || columnAt input next.byteIdx == 0))
    stated.signature.getTailPos?
  let isBefore (message : Message) :=
    (stated.proof.getPos? <|> leftOut?).all (input.fileMap.ofPosition message.pos < ·)
  firstError? ((messages.toList.filter isBefore).foldl (·.add ·) {}) (withPlace := true)

private def Source.advance (source : Source) : ServerM Source := do
  if let some command := source.pending then
    let state ← elaborate source.input source.state command
    let unchecked := if skipsKernel command
      then some s!"{source.input.fileName}: `debug.skipKernelTC` turns the kernel off" else none
    let flaw := source.flaw <|> unchecked <|> (← firstError? state.messages (withPlace := true))
    return { source with state, flaw, pending := none }
  let (command, parser, messages) :=
    Parser.parseCommand source.input (parserContext source.state) source.parser {}
  let flaw := source.flaw <|> (← firstError? messages (withPlace := true))
  let sites ← (statedIn command).foldlM (init := source.sites) fun sites stated => do
    let some name := stated.name?.filter fun _ => stated.isTheorem | return sites
    let flaw := source.flaw <|> (← flawBefore? source.input stated messages)
    let site : Site := { source with before := source.state, command, stated, flaw }
    return sites.push (fullName source.state name, site)
  let finished := Parser.isTerminalCommand command
  return { source with parser, sites, flaw, finished, commands := source.commands.push command,
                       pending := if finished then none else command }

/-- Reads up to the theorem `goal`, or to the end. A timeout loses only the current command. -/
def scan (source : IO.Ref Source) (goal : Option Name) : ServerM Unit := do
  let mut seen := 0
  repeat
    let current ← source.get
    if current.finished || current.sites.any (start := seen) (some ·.1 == goal) then break
    seen := current.sites.size
    source.set (← current.advance)

/-- A theorem's name, its statement, and its tactics if they are its whole proof. -/
def Site.outline (name : Name) (site : Site) : Json :=
  let first := if (statedIn site.command).size > 1 then site.stated.command else site.command
  let statement := slice site.input.inputString (startOf first) (endOf site.stated.signature)
  let tactics := site.stated.tactics?.map (·.map (movedTo 0 site.input))
  json% { name : $(name.toString), statement : $(statement), tactics : $(tactics) }

end Lemmata
