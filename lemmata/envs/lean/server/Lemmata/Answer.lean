import Lemmata.Preamble

/-! Parsing an answer, and finding its theorem among its commands. -/

open Lean Elab

namespace Lemmata

structure Answer where
  preamble : Array Syntax
  /-- The theorem itself, or its `mutual` block. -/
  command : Syntax
  stated : Stated
  /-- What follows cannot matter to the theorem, and is never elaborated. -/
  rest : Array Syntax
  /-- Whether that parses too. -/
  isClean : Bool

private structure Parsed where
  command : Syntax
  error : Option String
  /-- Text that begins no command came before it. -/
  followsJunk : Bool
  /-- The namespace that it stands in. -/
  space : Name
  deriving Inhabited

private def parseCommands (header : Source) (input : Parser.InputContext) (first : Nat) :
    ServerM (Array Parsed) := do
  let mut (state, found) := (header.state, #[])
  let mut parser : Parser.ModuleParserState := { pos := ⟨first⟩, hasLeading := false }
  repeat
    let (command, next, messages) := Parser.parseCommand input (parserContext state) parser {}
    let error ← firstError? messages
    found := found.push { command, error, followsJunk := startOf command != parser.pos.byteIdx,
                          space := state.scopes.head!.currNamespace }
    if Parser.isTerminalCommand command || input.atEnd next.pos then break
    -- An answer declares no syntax, so nothing else bears on how it is parsed.
    if error.isNone && isScoping command then state ← runScoping header input state command
    parser := next
    checkTime
  return found

/-- The client writes `example : _` before a proof that comes without its theorem. -/
def Stated.isStandIn (stated : Stated) : Bool :=
  stated.keyword == "example" && stated.signature[0].getArgs.isEmpty &&
    stated.signature[1][0][1].isOfKind ``Parser.Term.hole

private partial def tokens (part : Syntax) : Array String :=
  match part with
  | .atom _ text => #[text]
  | .ident _ _ name _ => #[name.toString]
  | _ => part.getArgs.flatMap tokens

def Stated.saysTheSame (one other : Stated) : Bool := tokens one.signature == tokens other.signature

private def sharesName (one other : Stated) : Bool :=
  one.name?.any fun name => other.name?.any fun that => name.isSuffixOf that || that.isSuffixOf name

private def likeness (posed stated : Stated) : Nat :=
  if stated.isStandIn then 5 else if sharesName posed stated then 4
  else if posed.saysTheSame stated then 2 + stated.name?.isSome.toNat
  else (stated.isTheorem == posed.isTheorem && stated.name?.isSome).toNat

/-- `a in b in c` as `a`, `b` and `c`. Nothing follows the theorem, so its scope need not end. -/
private partial def unnested (command : Syntax) : Array Syntax :=
  if command.isOfKind ``Parser.Command.in then unnested command[0] ++ unnested command[2]
  else #[command]

/-- The answer that begins at the byte `first`. Its theorem is the last that is most like `posed`. -/
def parseAnswer (header : Source) (posed : Stated) (input : Parser.InputContext) (first : Nat) :
    ServerM (Except String Answer) := do
  let parsed ← parseCommands header input first
  let candidates := parsed.zipIdx.flatMap fun (each, place) => (statedIn each.command).map (·, place)
  let some (stated, place) := candidates.foldl (init := none) fun best each =>
      if best.any (likeness posed ·.1 > likeness posed each.1) then best else some each
    | return .error ((parsed.findSome? (·.error)).getD "the answer holds no proof")
  let strict := if parsed[place + 1]?.any (·.followsJunk) then place + 2 else place + 1
  if let some error := (parsed.extract 0 strict).findSome? (·.error) then return .error error
  let isDraft (earlier : Parsed) :=
    earlier.space == parsed[place]!.space && (statedIn earlier.command).any fun each =>
      each.name?.isSome && (each.name? == posed.name? || each.name? == stated.name?)
  let (drafts, helpers) := (parsed.extract 0 place).partition isDraft
  let own := unnested parsed[place]!.command
  return .ok { preamble := helpers.map (·.command) ++ own.pop, command := own.back!, stated,
               rest := (drafts ++ parsed.extract (place + 1)).map (·.command),
               isClean := parsed.all (·.error.isNone) }

end Lemmata
