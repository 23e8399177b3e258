import Lemmata.Source

/-! A statement that is given apart from its header. -/

open Lean

namespace Lemmata

/-- It may end before its proof, or in an unfinished one. -/
private def parseUnfinished (parser : Parser.Parser) (state : Elab.Command.State)
    (statement : String) : Except String (Parser.InputContext × Syntax) :=
  let parse (ending : String) :=
    let input := inputOf (statement ++ ending) "statement"
    (input, ·) <$> parseAll parser (parserContext state) input
  let (afterSignature, inProof) := ("\n:= sorry", s!"\n{blanks 100}sorry")
  let isInProof := [" by", ":="].any (statement.trimAsciiEnd.endsWith ·)
  let (likely, other) := if isInProof then (inProof, afterSignature) else (afterSignature, inProof)
  match parse likely with
  | .ok found => .ok found
  | .error error => (parse other <|> parse "").mapError fun _ => error

/-- The text in which an `example` or an `instance` has a name, if it has none. -/
private def named? (text : String) (stated : Stated) (keyword : String) : Option String := do
  guard stated.name?.isNone
  let part := stated.command[1]
  if stated.keyword == "example" then
    return s!"{slice text 0 (startOf part)}{keyword} goal{slice text (endOf part[0])}"
  let place := startOf stated.signature
  return s!"{slice text 0 place} goal {slice text place}"

/-- A declaration or a bare proposition, after all of a header. Only the verifier takes one that asks
for data and not for a proof. -/
def poseAfter (header : IO.Ref Source) (statement : String) (isForVerifier : Bool) : ServerM Site := do
  scan header none
  let { state, flaw, .. } ← header.get
  -- Problem sets are older than Lean's rules on indentation, but a dump must keep to them.
  let parse := parseUnfinished (if isForVerifier then Parser.commandParser else topLevelCommand) state
  let unparsed {α} (error : String) : ServerM α :=
    refuseProblem (flaw.getD s!"the statement does not parse: {error}")
  let site (parsed : Parser.InputContext × Syntax) : ServerM Site := do
    let #[stated] := statedIn parsed.2 | refuseProblem "the statement is no `theorem`"
    return { input := parsed.1, before := state, command := parsed.2, stated, flaw }
  let mut found ← match parse statement with
    | .ok parsed => site parsed
    | .error error =>
      match parse s!"theorem goal : {statement.trimAscii}" with
      | .ok parsed => site parsed
      | .error other => unparsed (if error.endsWith "expected command" then other else error)
  let keyword := if isForVerifier then "def" else "theorem"
  if let some text := named? found.input.inputString found.stated keyword then
    found ← match parse text with
      | .ok parsed => site parsed
      | .error error => unparsed error
  unless isForVerifier || found.stated.isTheorem do refuseProblem "the statement is no `theorem`"
  return found

end Lemmata
