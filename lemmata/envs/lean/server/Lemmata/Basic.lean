import Lean

/-! Refusals, the time limit, and parsing: what all other parts need. -/

open Lean

namespace Lemmata

/-- Why a request is not met. The client sees the constructor as the reply's status. -/
inductive Refusal where
  /-- The tactic or proof is wrong. -/
  | rejected (message : String)
  /-- The file, header or statement is wrong. -/
  | illPosed (message : String)
  /-- A process can import only once. -/
  | otherImports

abbrev ServerM := ReaderT IO.CancelToken (ExceptT Refusal IO)

def reject (message : String) : ServerM α := throwThe Refusal (.rejected message)

def refuseProblem (message : String) : ServerM α := throwThe Refusal (.illPosed message)

/-- Elaboration that was cancelled looks like any other failure, and must not be kept. -/
def checkTime : ServerM Unit := do
  if ← (← read).isSet then reject "out of time"

def firstError? (messages : MessageLog) (withPlace := false) : IO (Option String) :=
  (messages.toList.find? (·.severity matches .error)).mapM fun message =>
    if withPlace then message.toString else message.data.toString

def parserContext (state : Elab.Command.State) : Parser.ParserModuleContext :=
  let scope := state.scopes.head!
  { env := state.env, options := scope.opts, currNamespace := scope.currNamespace,
    openDecls := scope.openDecls }

def inputOf (text name : String) : Parser.InputContext :=
  Parser.mkInputContext text name (normalizeLineEndings := false)

/-- Places in a text are bytes. -/
def slice (text : String) (start : Nat) (stop := text.utf8ByteSize) : String :=
  String.Pos.Raw.extract text ⟨start⟩ ⟨stop⟩

def startOf (part : Syntax) : Nat := (part.getPos?.getD 0).byteIdx

def endOf (part : Syntax) : Nat := (part.getTailPos?.getD 0).byteIdx

/-- As a file has it: what continues it must be indented. -/
def topLevelCommand : Parser.Parser := Parser.withPosition Parser.commandParser

/-- Parses all of the input from the byte `first` on. -/
def parseAll (parser : Parser.Parser) (context : Parser.ParserModuleContext)
    (input : Parser.InputContext) (first := 0) : Except String Syntax :=
  let start := (Parser.mkParserState input.inputString).setPos ⟨first⟩
  let result := (Parser.andthenFn Parser.whitespace parser.fn).run input context
    (Parser.getTokenTable context.env) start
  match result.allErrors[0]? with
  | some (_, _, error) => .error (describe error)
  | none =>
    if input.atEnd result.pos then .ok result.stxStack.back else
      let rest := slice input.inputString result.pos.byteIdx
      .error s!"expected the end of the proof, found `{(rest.splitOn "\n").head!}`"
where
  describe (error : Parser.Error) : String :=
    let unexpected := match error.unexpectedTk with
      | .atom _ token => s!"unexpected token '{token}'"
      | .ident .. => "unexpected identifier"
      | _ => error.unexpected
    toString { error with unexpected }

end Lemmata
