import Lemmata.Basic

/-! The verdict. Nothing that a proof's elaboration declared or claimed is taken on trust. -/

open Lean

namespace Lemmata

/-- What is to be proved, in the environment from before any of the proof ran. -/
structure Claim where
  env : Environment
  options : Options
  statement : Expr
  /-- Else the statement is a type, of which any term will do. -/
  isTheorem : Bool
  axioms : Array Name

private structure Findings where
  seen : NameSet := {}
  /-- Helpers that the proof declared, each after those that it uses. -/
  helpers : Array Declaration := #[]

private def axiomsOf (env : Environment) (name : Name) : Array Name :=
  let _ : MonadEnv (StateM Environment) := { getEnv := get, modifyEnv := modify }
  (collectAxioms (m := StateM Environment) name).run' env

private def refuseAxiom (name : Name) : ServerM Unit :=
  reject <| if name == ``sorryAx then "the proof rests on `sorry`"
    else s!"the proof rests on the axiom `{name}`, which is not allowed"

/-- The kernel computes these in its own way, whatever their definitions say. They are free to be
declared only under a header that imports less than `Init`. -/
private def isBuiltIn : Name → Bool
  | .str `Nat operation =>
    ["add", "sub", "mul", "div", "mod", "gcd", "beq", "ble", "land", "lor", "xor", "shiftLeft",
      "shiftRight", "pow", "log2"].contains operation
  | name => [`Nat, `String, `String.ofList, `Char.ofNat, `Lean.reduceBool, `Lean.reduceNat].contains name

/-- Types that were declared together. The kernel derives their recursors anew. -/
private def inductiveFamily? (env : Kernel.Environment) (names : List Name) :
    Option Declaration := do
  let infos ← names.mapM fun name => do
    let .inductInfo info ← env.find? name | none
    return info
  let types ← infos.mapM fun info => do
    let ctors ← info.ctors.mapM fun name => return { name, type := (← env.find? name).type }
    return { name := info.name, type := info.type, ctors : InductiveType }
  let first ← infos.head?
  return .inductDecl first.levelParams first.numParams types (isUnsafe := false)

private partial def trace (claim : Claim) (after : Kernel.Environment) (term : Expr) :
    StateT Findings ServerM Unit := do
  for name in term.getUsedConstants do
    if (← get).seen.contains name then continue
    modify fun findings => { findings with seen := findings.seen.insert name }
    if (claim.env.toKernelEnv.find? name).isSome then
      for used in axiomsOf claim.env name do
        unless claim.axioms.contains (privateToUserName used) do refuseAxiom used
      continue
    if isBuiltIn name then reject s!"the proof uses `{name}`, which it may not declare"
    let helper type value (declaration : Declaration) := do
      trace claim after type
      trace claim after value
      modify fun findings => { findings with helpers := findings.helpers.push declaration }
    let family (types : List Name) := do
      let some declaration := inductiveFamily? after types
        | reject s!"the proof uses `{name}`, which it may not declare"
      modify fun findings => { findings with seen := types.foldl (·.insert ·) findings.seen }
      declaration.forExprM (trace claim after)
      modify fun findings => { findings with helpers := findings.helpers.push declaration }
    match after.find? name with
    | some (.thmInfo info) => helper info.type info.value (.thmDecl info)
    | some (.defnInfo info) => helper info.type info.value (.defnDecl { info with safety := .safe })
    | some (.opaqueInfo info) =>
      helper info.type info.value (.opaqueDecl { info with isUnsafe := false })
    | some (.inductInfo info) => family info.all
    | some (.ctorInfo info) => trace claim after (mkConst info.induct)
    | some (.recInfo info) => trace claim after (mkConst info.all.head!)
    | some (.axiomInfo _) => refuseAxiom name
    | _ => reject s!"the proof uses `{name}`, which it may not declare"

/-- Has the kernel check `proof`, and again all that it uses of `after` beyond the claim's own. -/
def audit (claim : Claim) (after : Environment) (proof : Expr) : ServerM Unit := do
  if proof.hasMVar then reject "the proof is incomplete: it still holds metavariables"
  -- Axioms come first, since the kernel runs compiled code for some of them.
  let (_, findings) ← (trace claim after.toKernelEnv proof).run {}
  let levelParams := (collectLevelParams (collectLevelParams {} claim.statement) proof).params
  let head : ConstantVal :=
    { name := .num `audited 0, levelParams := levelParams.toList, type := claim.statement }
  let whole : Declaration := if claim.isTheorem then .thmDecl { head with value := proof }
    else .opaqueDecl { head with value := proof, isUnsafe := false }
  let options := debug.skipKernelTC.set claim.options false
  let mut env := claim.env.toKernelEnv
  for declaration in findings.helpers.push whole do
    match env.addDecl options declaration (some (← read)) with
    | .ok extended => env := extended
    | .error error => reject (← (error.toMessageData options).toString)

end Lemmata
