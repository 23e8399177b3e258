import Lean

/-! The sorts and symbols of a problem. The engine has no polymorphism, so a symbol is a Lean
function at particular types and instances, which are called its statics. -/

open Lean Meta

namespace Lemmata.Front

/-- A term for the engine. `lemmata/lean/problem.py` reads it. -/
inductive Tree where
  | app (head : String) (arguments : Array Tree)
  /-- The first row whose patterns fit gives the value. -/
  | cases (subjects : Array Tree) (rows : Array (Array Tree × Tree))
  /-- As a pattern: what the test `same` finds equal to `value`. -/
  | literal (same : String) (value : Tree)
  deriving Inhabited, BEq

def Tree.leaf (name : String) : Tree := .app name #[]

partial def Tree.json : Tree → Json
  | .app head #[] => head
  | .app head arguments => .arr (#[.str head] ++ arguments.map json)
  | .cases subjects rows => json% { subjects : $(subjects.map json),
      rows : $(rows.map fun (patterns, value) => (patterns.map json, value.json)) }
  | .literal same value => json% { same : $(same), value : $(value.json) }

instance : ToJson Tree := ⟨Tree.json⟩

partial def Tree.ofJson : Json → Tree
  | .arr parts => .app (parts[0]!.getStr?.toOption.getD "") ((parts.extract 1).map ofJson)
  | other => .leaf (other.getStr?.toOption.getD "")

partial def Tree.count (name : String) : Tree → Nat
  | .app head arguments => (head == name).toNat + (arguments.map (count name)).sum
  | .cases subjects rows => ((subjects ++ rows.map (·.2)).map (count name)).sum
  | .literal _ value => value.count name

inductive Kind where
  | constructor
  /-- A constant of Lean, whose equations are looked up. -/
  | constant
  /-- A part of a term that was given a name, such as a lambda. -/
  | lifted
  /-- A method of one of the user's instances. Terms have what it stands for in its place. -/
  | method
  /-- The test of equality. -/
  | same
  /-- The engine is told nothing of it. -/
  | opaque
  /-- A connective, or an operation on integers. -/
  | builtIn
  deriving BEq, Inhabited, ToJson

structure Symbol where
  name : String
  kind : Kind
  /-- The constant that it applies, if any. With `statics` it tells symbols apart. -/
  head : Name
  statics : Array Expr
  /-- A function of its arguments, which gives the term as Lean's users write it. -/
  template : Expr
  /-- The sorts of its arguments, and then that of its result. -/
  sorts : Array Tree
  deriving Inhabited

structure SortEntry where
  name : String
  type : Expr
  /-- None if it is opaque. -/
  constructors : Option (Array String) := none
  deriving Inhabited

structure Vocabulary where
  sorts : Array SortEntry := #[]
  /-- The Lean type by which each function sort was first met. -/
  arrows : Array (Tree × Expr) := #[]
  symbols : Array Symbol := #[]
  taken : Std.HashSet String := .ofList ["type", "prop", "lambda", "if", "iff", "eval", "rewrite",
    "data", "function", "theorem", "lemma", "assumed", "integers", "terminates", "on", "by", "to",
    "goal", "bool", "true", "false", "int", "neg", "bit0", "bit1", "div", "mod", "and", "or", "not"]
  variables : Std.HashMap FVarId String := {}
  /-- The constructs that were taken as opaque. -/
  notes : Array String := #[]
  /-- While it is set, a term that needs a new sort or symbol is refused. -/
  isClosed : Bool := false

abbrev ReadM := StateRefT Vocabulary MetaM

def note (text : String) : ReadM Unit :=
  modify fun it => if it.notes.contains text then it else { it with notes := it.notes.push text }

def letters (text fallback : String) : String :=
  let kept := (text.toList.filter Char.isAlphanum).dropWhile Char.isDigit
  if kept.isEmpty then fallback else String.ofList kept

def lastWord (name : Name) : String :=
  match name.eraseMacroScopes with
  | .str _ word => word
  | _ => ""

/-- It has no underscore, so it is none of the names that the engine gives to rules. -/
def freshName (wish : String) : ReadM String := do
  if (← get).isClosed then throwError "it is outside the problem"
  let (stem, taken) := (letters wish "f", (← get).taken)
  let mut (name, number) := (stem, 1)
  while taken.contains name do
    number := number + 1
    name := s!"{stem}{number}"
  modify fun it => { it with taken := it.taken.insert name }
  return name

def variableName (id : FVarId) : ReadM String := do
  if let some name := (← get).variables[id]? then return name
  let name := s!"'{letters (lastWord (← id.getUserName)) "x"}_{(← get).variables.size}"
  modify fun it => { it with variables := it.variables.insert id name }
  return name

/-- `Prop` and predicates count as values, since the engine takes them for Booleans. -/
def isTypeOfStatics (type : Expr) : MetaM Bool := do
  if (← isClass? type).isSome then return true
  forallTelescopeReducing type (whnfType := true) fun _ result =>
    return result.isSort && !result.isProp

def isStatic (term : Expr) : MetaM Bool := do isTypeOfStatics (← inferType term)

/-- The variables of `term` that are values or proofs, in the order in which they occur. -/
def dynamicVariables (term : Expr) : MetaM (Array Expr) :=
  ((collectFVars {} term).fvarIds.map Expr.fvar).filterM fun each => return !(← isStatic each)

def isOfCore (env : Environment) (name : Name) : Bool :=
  (env.getModuleIdxFor? name).any fun index =>
    [`Init, `Std, `Lean].contains env.header.modules[index.toNat]!.module.getRoot

def findSymbol? (head : Name) (statics : Array Expr) : ReadM (Option Symbol) := do
  let agree (pair : Expr × Expr) : MetaM Bool := withNewMCtxDepth <|
    withTransparency (if head.isAnonymous then .instances else .default) (isDefEq pair.1 pair.2)
  (← get).symbols.findM? fun known =>
    pure (known.head == head && known.statics.size == statics.size) <&&>
      (known.statics.zip statics).allM (agree ·)

/-- Why the members of an inductive type are not all its constructor terms, if they are not. -/
private def flawOf? (info : InductiveVal) (type : Expr) : MetaM (Option String) := do
  if info.numIndices > 0 then return "is an indexed family"
  if info.ctors.isEmpty then return "is empty"
  info.ctors.findSomeM? fun name => do
    let constructor := mkAppN (.const name type.getAppFn.constLevels!) type.getAppArgs
    forallTelescopeReducing (← inferType constructor) fun fields _ => fields.findSomeM? fun field => do
      let fieldType ← inferType field
      if (← isProp fieldType) then return "has a proof as a field"
      if (← isStatic field) || fieldType.hasAnyFVar (fields.contains <| .fvar ·) then
        return "has a dependent field"
      return none

mutual

partial def sortOf (written : Expr) : ReadM Tree := do
  let written ← instantiateMVars written
  let type ← whnfD written
  if type.isProp || type.isConstOf ``Bool then return .leaf "bool"
  if type.isConstOf ``Int then return .leaf "int"
  if let .forallE _ input result _ := type then
    if result.hasLooseBVars || (← isProp input) then throwError "the dependent type `{written}`"
    let arrow := Tree.app "->" #[← sortOf input, ← sortOf result]
    unless (← get).arrows.any (·.1 == arrow) do
      modify fun it => { it with arrows := it.arrows.push (arrow, written) }
    return arrow
  if type.isSort || !(← dynamicVariables type).isEmpty then
    throwError "the dependent type `{written}`"
  if let some known ← (← get).sorts.findM? (withNewMCtxDepth <| isDefEq ·.type type) then
    return .leaf known.name
  let head := type.getAppFn.constName?
  let name ← freshName (letters ((head <|> written.getAppFn.constName?).elim "" lastWord) "item")
  let place := (← get).sorts.size
  modify fun it => { it with sorts := it.sorts.push { name, type := written } }
  if let some (.inductInfo info) := head.bind (← getEnv).find? then
    if let some flaw ← flawOf? info type then
      unless isOfCore (← getEnv) info.name do note s!"`{info.name}` {flaw}, and is opaque"
    else
      let constructors ← info.ctors.toArray.mapM fun constructor => do
        let applied := mkAppN (.const constructor type.getAppFn.constLevels!) type.getAppArgs
        let template ← forallTelescope (← inferType applied) fun fields _ =>
          mkLambdaFVars fields (mkAppN applied fields)
        return (← declare (lastWord constructor) .constructor constructor type.getAppArgs template).name
      modify fun it => { it with sorts := it.sorts.modify place ({ · with constructors }) }
  return .leaf name

/-- The symbol for `head` at `statics`, which is made if it is new. -/
partial def declare (wish : String) (kind : Kind) (head : Name) (statics : Array Expr)
    (template : Expr) : ReadM Symbol := do
  if let some known ← findSymbol? head statics then return known
  let sorts ← lambdaTelescope template fun inputs result => do
    let values ← inputs.filterM fun each => return !(← isStatic each)
    (values.push result).mapM fun each => do sortOf (← inferType each)
  -- A new sort brings its constructors.
  if let some known ← findSymbol? head statics then return known
  let symbol := { name := ← freshName wish, kind, head, statics, template, sorts : Symbol }
  modify fun it => { it with symbols := it.symbols.push symbol }
  return symbol

end

/-- If `action` fails, the vocabulary is as it was. -/
def attempt (action : ReadM α) : ReadM (Except String α) := do
  let before ← get
  try return .ok (← action) catch error =>
    set before
    return .error (← error.toMessageData.toString)

end Lemmata.Front
