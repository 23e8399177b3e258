import Lemmata.Basic

/-! The parts of a command that states something and proves it. -/

open Lean

namespace Lemmata

/-- A `theorem`, `lemma`, `example`, `def`, `abbrev` or `instance`, with its modifiers. -/
structure Stated where
  command : Syntax
  keyword : String
  /-- As it is written. An `example` has none, and an `instance` may have none. -/
  name? : Option Name
  /-- Where the signature is among the keyword's siblings. The proof follows it. -/
  place : Nat

def stated? (command : Syntax) : Option Stated := do
  guard (command[0].isOfKind ``Parser.Command.declModifiers)
  let part := command[1]
  let keyword := part[0].getAtomVal
  if part.isOfKind ``Parser.Command.instance then
    return ⟨command, "instance", part[3].getOptional?.map (·[0].getId), 4⟩
  if keyword == "example" then return ⟨command, keyword, none, 1⟩
  guard (["theorem", "lemma", "def", "abbrev"].contains keyword)
  guard (part[1].isOfKind ``Parser.Command.declId)
  return ⟨command, keyword, part[1][0].getId, 2⟩

def Stated.isTheorem (stated : Stated) : Bool := ["theorem", "lemma"].contains stated.keyword

def Stated.signature (stated : Stated) : Syntax := stated.command[1][stated.place]

/-- From its `:=`, its first `|` or its `where` on. -/
def Stated.proof (stated : Stated) : Syntax := stated.command[1][stated.place + 1]

/-- All that a command states, also after `in` and within `mutual`. -/
partial def statedIn (command : Syntax) : Array Stated :=
  if command.isOfKind ``Parser.Command.in then statedIn command[2]
  else if command.isOfKind ``Parser.Command.mutual then command[1].getArgs.flatMap statedIn
  else (stated? command).toArray

/-- `command`, with `replacement` where it has `stated`. -/
partial def Stated.replaceIn (stated : Stated) (command replacement : Syntax) : Syntax :=
  if command.isOfKind ``Parser.Command.in then
    command.setArg 2 (stated.replaceIn command[2] replacement)
  else if command.isOfKind ``Parser.Command.mutual then
    command.setArg 1 (command[1].modifyArgs (·.map (stated.replaceIn · replacement)))
  else if startOf command == startOf stated.command then replacement else command

def Stated.withProof (stated : Stated) (proof : Syntax) : Syntax :=
  stated.command.modifyArg 1 (·.setArg (stated.place + 1) proof)

def fullName (state : Elab.Command.State) (written : Name) : Name :=
  if written.getRoot == `_root_ then written.replacePrefix `_root_ .anonymous
  else state.scopes.head!.currNamespace ++ written

/-- The constant of this name, private or not. -/
def declared? (env : Environment) (name : Name) : Option ConstantInfo :=
  env.toKernelEnv.find? (mkPrivateName env name) <|> env.toKernelEnv.find? name

/-- The tactics of a sequence, as they are separated by lines or semicolons. -/
def tacticsOf (sequence : Syntax) : Array Syntax :=
  if sequence[0].isOfKind ``Parser.Tactic.tacticSeq1Indented then sequence[0][0].getSepArgs
  else #[sequence]

/-- None unless they are the whole proof: helpers after `where` are no tactics. -/
def Stated.tactics? (stated : Stated) : Option (Array Syntax) := do
  let proof := stated.proof
  guard (proof.isOfKind ``Parser.Command.declValSimple && proof[3].isNone)
  guard (proof[1].isOfKind ``Parser.Term.byTactic)
  return tacticsOf proof[1][1]

/-- Its `termination_by` and `decreasing_by`. -/
def Stated.terminationHints (stated : Stated) : Syntax :=
  if stated.proof.isOfKind ``Parser.Command.declValEqns then stated.proof[0][1] else stated.proof[2]

end Lemmata
