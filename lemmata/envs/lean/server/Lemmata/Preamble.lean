import Lemmata.Screen
import Lemmata.Source

/-! The commands that an answer puts before its theorem: which run, and which are set aside. -/

open Lean Elab

namespace Lemmata

open Parser.Command in
/-- They say how names and notation are read. One that fails is set aside: models open what their
usual header has, whatever the problem's has. -/
def isScoping (command : Syntax) : Bool :=
  [``«open», ``«namespace», ``«section», ``«end», ``«set_option», ``«universe»].contains command.getKind

open Parser Command in
/-- They declare, and run nothing of their own. Notation and macros are programs. -/
private def isDeclaring (command : Syntax) : Bool :=
  (stated? command).isSome ||
    (command.isOfKind ``declaration && !command[1].isOfKind ``«axiom») ||
    [``«variable», ``«include», ``«omit», ``«attribute», ``Command.«export», ``«deriving»,
      ``grindPattern, ``commandSeal__, ``commandUnseal__].contains command.getKind

private partial def firstWord : Syntax → String
  | .atom _ word => word
  | part => ((part.getArgs.find? (·.getPos?.isSome)).map firstWord).getD ""

/-- No theorem can depend on it. -/
private def isRemark (command : Syntax) : Bool :=
  (firstWord command).startsWith "#" || command.isOfKind ``Parser.Command.moduleDoc ||
    (stated? command).any (·.keyword == "example")

/-- The header's own stands, so a changed copy changes nothing. -/
private def isRepeated (header : Source) (state : Command.State) (command : Syntax) : Bool :=
  let id := command[1].getArgs.find? (·.isOfKind ``Parser.Command.declId)
  let name? := (stated? command >>= (·.name?)) <|> id.map (·[0].getId)
  match name? with
  | some name =>
    let isOfHeader (name : Name) := (declared? header.state.env name).any fun info =>
      !header.state.env.isImportedConst info.name
    -- An answer may wrap its copy of the whole problem in a namespace of its own.
    isOfHeader (fullName state name) ||
      (header.commands.any (·[1].structEq command[1]) &&
        state.scopes.any fun scope => isOfHeader (scope.currNamespace ++ name))
  | none =>
    if command.isOfKind ``Parser.Command.variable then
      command[1].getArgs.all fun binder => state.scopes.head!.varDecls.any (·.raw.structEq binder)
    else header.commands.any (·.structEq command)

/-- The header's scopes stay as they are: they are neither entered again nor left. -/
def runScoping (header : Source) (input : Parser.InputContext) (state : Command.State)
    (command : Syntax) : ServerM Command.State := do
  let outer := header.state.scopes
  let attempt (state : Command.State) (command : Syntax) : ServerM Command.State := do
    let next ← elaborate input state command
    return if next.messages.hasErrors || next.scopes.length < outer.length then state else next
  if command.isOfKind ``Parser.Command.set_option && !isHarmlessOption command then
    return state
  if command.isOfKind ``Parser.Command.namespace then
    let entered := outer.head!.currNamespace
    if state.scopes.head!.currNamespace == entered &&
        command[1].getId.components.all entered.components.contains then return state
  if command[1].isOfKind ``Parser.Command.openSimple then
    return ← command[1][0].getArgs.foldlM (init := state) fun state name =>
      attempt state (command.modifyArg 1 (·.setArg 0 (mkNullNode #[name])))
  attempt state command

/-- Refuses all but a declaration, or a `mutual` block of them, that runs no code. -/
partial def screenDeclaration (env : Environment) (command : Syntax) : ServerM Unit := do
  if command.isOfKind ``Parser.Command.mutual then command[1].getArgs.forM (screenDeclaration env)
  else if isDeclaring command then command.getArgs.forM (screen env)
  else
    let part := if command.isOfKind ``Parser.Command.declaration then command[1] else command
    reject s!"refused: an answer may hold no `{firstWord part}`"

private partial def runHelper (header : Source) (input : Parser.InputContext) (state : Command.State)
    (command : Syntax) : ServerM Command.State := do
  if isScoping command then
    -- A namespace becomes part of the names that are declared in it.
    (command.find? (isReservedName ·.getId)).forM screenUnused
    return ← runScoping header input state command
  if command.isOfKind ``Parser.Command.in then
    if header.commands.any (·.structEq command) then return state
    let (first, last) := Unhygienic.run do return (← `(section), ← `(end))
    let parts := #[first.raw, command[0], command[2], last.raw]
    return ← parts.foldlM (runHelper header input) state
  let members := if command.isOfKind ``Parser.Command.mutual then command[1].getArgs else #[command]
  if members.all (isRepeated header state) then
    unless header.commands.any (·.structEq command) do screenUnused command
    return state
  if isRemark command then
    screenUnused command
    return state
  screenDeclaration state.env command
  let next ← elaborate input state command
  if let some error ← firstError? next.messages then reject error
  return next

/-- A header may end inside a namespace. An answer that enters that itself begins outside it. -/
def runPreamble (header : Source) (input : Parser.InputContext) (commands : Array Syntax) :
    ServerM Command.State := do
  let entered := header.state.scopes.head!.currNamespace
  let within (space : Name) (state : Command.State) :=
    { state with scopes := state.scopes.modifyHead ({ · with currNamespace := space }) }
  let enters (command : Syntax) :=
    command.isOfKind ``Parser.Command.namespace && command[1].getId.getRoot == entered.getRoot
  let start := if commands.any enters then within .anonymous header.state else header.state
  let state ← commands.foldlM (runHelper header input) start
  return if entered.isPrefixOf state.scopes.head!.currNamespace then state else within entered state

end Lemmata
