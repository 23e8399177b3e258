import Lemmata.Answer
import Lemmata.Compiler
import Lemmata.Indexes
import Lemmata.Moment

/-! Judging a whole answer. Its commands may change what the statement's text means, so its proof
is audited against the statement as that was elaborated before them. -/

open Lean Elab Meta

namespace Lemmata

/-- The constant's value as a term for the posed statement. The kernel says whether it is one. -/
private def Opened.fitted (opened : Opened) (info : ConstantInfo) (value : Expr) : ServerM Expr := do
  let levels (term : Expr) := (collectLevelParams {} term).params.toList
  let (own, posed) := (levels info.type, levels opened.statement)
  let renamed (term : Expr) :=
    if own == posed then term else term.instantiateLevelParams own (posed.map .param)
  if opened.site.stated.isTheorem then return renamed value
  -- A `def` takes only the section variables that it uses.
  let count := opened.start.termContext.sectionFVars.size
  (·.1) <$> opened.start.resume do
    forallBoundedTelescope opened.statement count fun variables _ => do
      let mut (value, type) := (renamed value, renamed info.type)
      for each in variables do
        let .forallE name domain body _ := type | break
        let declared ← each.fvarId!.getDecl
        if name.eraseMacroScopes == declared.userName.eraseMacroScopes && domain == declared.type then
          (value, type) := (.app value each, body.instantiate1 each)
      mkLambdaFVars variables value

private def Opened.prove (opened : Opened) (input : Parser.InputContext) (state : Command.State)
    (command : Syntax) (name : Name) (axioms : Array Name) : ServerM Unit := do
  let after ← elaborate input state command
  if let some error ← firstError? after.messages then reject error
  let found := do
    let info ← declared? after.env (fullName state name)
    return (info, ← info.value? (allowOpaque := true))
  let some (info, value) := found | reject "the proof does not define the theorem"
  audit (opened.claim axioms) after.env (← opened.fitted info value)

/-- The error of an action that is rejected. -/
private def failureOf (action : ServerM Unit) : ServerM (Option String) :=
  tryCatchThe Refusal (action *> pure none) fun
    | .rejected error => checkTime *> pure (some error)
    | other => throwThe Refusal other

/-- An `example` leaves no constant, so it gets the name of the theorem that it stands for. -/
private def asDefinition (stated : Stated) (name : Name) : Syntax :=
  let id := mkNode ``Parser.Command.declId #[mkIdent name, mkNullNode]
  stated.command.setArg 1 <| mkNode ``Parser.Command.definition
    #[mkAtom "def", id, stated.signature, stated.proof, mkNullNode]

private def Opened.check (opened : Opened) (header : Source) (input : Parser.InputContext)
    (answer : Answer) (axioms : Array Name) : ServerM Unit :=
  protectingIndexes (answer.preamble.push answer.command) <| withoutCompiler header.state.env do
    let (site, stated) := (opened.site, answer.stated)
    let posedName := site.stated.name?.get!
    answer.rest.forM screenUnused
    screen header.state.env stated.proof
    let state ← runPreamble header input answer.preamble
    let asWritten := do
      let command := if stated.keyword == "example" then asDefinition stated posedName
        else answer.command
      screenDeclaration state.env command
      opened.prove input state command (stated.name?.getD posedName) axioms
    if answer.command.isOfKind ``Parser.Command.mutual then return ← asWritten
    screenUnused answer.command
    let some error ← failureOf (opened.prove input state (site.withProof stated.proof) posedName axioms)
      | return
    -- The proof may use names that the answer chose, for the theorem or for its hypotheses.
    let isRenamed := stated.name?.any (· != posedName) || !stated.saysTheSame site.stated
    if stated.isStandIn || !isRenamed then reject error
    if (← failureOf asWritten).isSome then reject error

private def Answer.sameAs (one other : Answer) : Bool :=
  one.stated.proof.structEq other.stated.proof && one.preamble.isEqv other.preamble Syntax.structEq &&
    (other.stated.isStandIn || one.command.structEq other.command)

/-- Succeeds if any reading of an answer is a proof. The error is that of the first that parses.
A reading that is marked as a repair is needless if the text that it repairs has parsed. -/
def Opened.verify (opened : Opened) (header : Source) (readings : Array (String × Bool))
    (axioms : Array Name) : ServerM Unit := do
  -- The posed command keeps its places, so its text comes first.
  let before := opened.site.input.inputString ++ "\n"
  let mut tried : Array Answer := #[]
  let mut unparsed := none
  let mut failure := none
  let mut needsRepair := true
  for (reading, isRepair) in readings do
    if isRepair && !needsRepair then continue
    let input := inputOf (before ++ reading) "answer"
    let parsed ← parseAnswer header opened.site.stated input before.utf8ByteSize
    unless isRepair do needsRepair := !parsed.toOption.any (·.isClean)
    match parsed with
    | .error error => unparsed := unparsed <|> some error
    | .ok answer =>
      if tried.any (·.sameAs answer) then continue
      tried := tried.push answer
      let some error ← failureOf (opened.check header input answer axioms) | return
      failure := failure <|> some error
  reject ((failure <|> unparsed).getD "the answer holds no proof")

end Lemmata
