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

/-- Parses all that follows `before`. Places in the result count from the start of `before`. -/
def parseAll (parser : Parser.Parser) (context : Parser.ParserModuleContext) (text : String)
    (before := "") : Except String Syntax :=
  let whole := before ++ text
  let input := Parser.mkInputContext whole "input" (normalizeLineEndings := false)
  let start := (Parser.mkParserState whole).setPos ⟨before.utf8ByteSize⟩
  let result := (Parser.andthenFn Parser.whitespace parser.fn).run input context
    (Parser.getTokenTable context.env) start
  match result.allErrors[0]? with
  | some (_, _, error) => .error (describe error)
  | none =>
    if input.atEnd result.pos then .ok result.stxStack.back else
      let rest := (String.fromUTF8! (whole.toUTF8.extract result.pos.byteIdx whole.utf8ByteSize))
      .error s!"expected the end of the proof, found `{(rest.splitOn "\n").head!}`"
where
  describe (error : Parser.Error) : String :=
    let unexpected := match error.unexpectedTk with
      | .atom _ token => s!"unexpected token '{token}'"
      | .ident .. => "unexpected identifier"
      | _ => error.unexpected
    toString { error with unexpected }

end Lemmata
