import Lemmata.Basic

/-! Files and headers. Each is elaborated once, as far as needed, with a snapshot at each theorem. -/

open Lean Elab

namespace Lemmata

/-- A command that states one theorem, with all that precedes it. -/
structure Site where
  input : Parser.InputContext
  before : Command.State
  command : Syntax
  /-- What is wrong with the text before it. -/
  flaw : Option String

structure Source where
  input : Parser.InputContext
  parser : Parser.ModuleParserState
  state : Command.State
  flaw : Option String := none
  sites : Array (Name × Site) := #[]
  /-- Parsed, and elaborated only when something after it is needed. -/
  pending : Option Syntax := none
  finished := false

/-- The part of a command from `theorem` or `lemma` on: keyword, name, signature and proof. -/
partial def theoremPart? (command : Syntax) : Option Syntax :=
  if command.isOfKind ``Parser.Command.in then theoremPart? command[2] else
    let part := command[1]
    if ["theorem", "lemma"].contains part[0].getAtomVal && part[1].isOfKind ``Parser.Command.declId
    then some part else none

partial def withProof (command proof : Syntax) : Syntax :=
  if command.isOfKind ``Parser.Command.in then command.setArg 2 (withProof command[2] proof)
  else command.setArg 1 (command[1].setArg 3 proof)

/-- Runs one command without linters. The messages of the result are that command's. -/
def elaborate (input : Parser.InputContext) (state : Command.State) (command : Syntax) :
    ServerM Command.State := do
  let context : Command.Context := {
    fileName := input.fileName, fileMap := input.fileMap, cmdPos := command.getPos?.getD 0,
    ref := command, snap? := none, cancelTk? := some (← read) }
  let result ← IO.mkRef { state with messages := {}, infoState := { enabled := false } }
  -- Hygiene tells the names of different commands apart by this hash.
  let action := Command.withInitQuotContext (some (hash context.cmdPos.byteIdx)) <|
    Command.withLoggingExceptions (Command.elabCommand command)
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
  let input := Parser.mkInputContext text path (normalizeLineEndings := false)
  let (header, parser, messages) ← Parser.parseHeader input
  if let some error ← firstError? messages (withPlace := true) then refuseProblem error
  let env := (← importOnce header input).setMainModule module
  let options ← Language.Lean.reparseOptions options
  return { input, parser, state := Command.mkState env {} options }

private def fullName (source : Source) (part : Syntax) : Name :=
  let written := part[1][0].getId
  if written.getRoot == `_root_ then written.replacePrefix `_root_ .anonymous
  else source.state.scopes.head!.currNamespace ++ written

private def skipsKernel (command : Syntax) : Bool :=
  (command.find? (·.getId == `debug.skipKernelTC)).isSome

private def Source.advance (source : Source) : ServerM Source := do
  if let some command := source.pending then
    let state ← elaborate source.input source.state command
    let unchecked := if skipsKernel command
      then some s!"{source.input.fileName}: `debug.skipKernelTC` turns the kernel off" else none
    let flaw := source.flaw <|> unchecked <|> (← firstError? state.messages (withPlace := true))
    return { source with state, flaw, pending := none }
  let (command, parser, messages) :=
    Parser.parseCommand source.input (parserContext source.state) source.parser {}
  let site : Site := { source with before := source.state, command }
  let sites := match theoremPart? command with
    | some part => source.sites.push (fullName source part, site)
    | none => source.sites
  let flaw := source.flaw <|> (← firstError? messages (withPlace := true))
  let finished := Parser.isTerminalCommand command
  return { source with parser, sites, flaw, finished, pending := if finished then none else command }

/-- Reads up to the theorem `goal`, or to the end. A timeout loses only the current command. -/
def scan (source : IO.Ref Source) (goal : Option Name) : ServerM Unit := do
  repeat
    let current ← source.get
    if current.finished || (goal.isSome && current.sites.back?.map (·.1) == goal) then break
    source.set (← current.advance)

/-- A statement after all of a header. It may end before its proof, or in an unfinished one. -/
def poseAfter (header : IO.Ref Source) (statement : String) : ServerM Site := do
  scan header none
  let { state, flaw, .. } ← header.get
  let parse (text : String) := (text, ·) <$> parseAll Parser.commandParser (parserContext state) text
  let whole := parse (statement ++ "\n:= sorry")
  let others := [statement ++ "\n  sorry", statement]
  match others.foldl (fun found text => if found.isOk then found else parse text) whole, whole with
  | .ok (text, command), _ =>
    if (theoremPart? command).isNone then refuseProblem "the statement is no `theorem`"
    let input := Parser.mkInputContext text "statement" (normalizeLineEndings := false)
    return { input, before := state, command, flaw }
  | _, .error error | .error error, _ =>
    refuseProblem (flaw.getD s!"the statement does not parse: {error}")

/-- The byte at which the proof begins. -/
def Site.proofStart (site : Site) : Nat :=
  ((theoremPart? site.command >>= (·[3].getPos?)).getD 0).byteIdx

/-- The tactics of a sequence, as they are separated by lines or semicolons. -/
def tacticsOf (sequence : Syntax) : Array Syntax :=
  if sequence[0].isOfKind ``Parser.Tactic.tacticSeq1Indented then sequence[0][0].getSepArgs
  else #[sequence]

/-- Byte ranges: of the command, and of each tactic if the proof is a `by` block. -/
def Site.outline (name : Name) (site : Site) : Json :=
  let range (part : Syntax) := ((part.getPos?.getD 0).byteIdx, (part.getTailPos?.getD 0).byteIdx)
  let proof := ((theoremPart? site.command).getD .missing)[3]
  let isByBlock := proof.isOfKind ``Parser.Command.declValSimple &&
    proof[1].isOfKind ``Parser.Term.byTactic
  let tactics := if isByBlock then some ((tacticsOf proof[1][1]).map range) else none
  json% { name : $(name.toString), start : $((range site.command).1),
          proof_start : $(site.proofStart), tactics : $(tactics) }

end Lemmata
