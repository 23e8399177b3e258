import Lemmata.Basic

/-! The verdict. Nothing that a proof's elaboration declared or claimed is taken on trust. -/

open Lean

namespace Lemmata

/-- What is to be proved, in the environment from before any of the proof ran. -/
structure Claim where
  env : Environment
  options : Options
  statement : Expr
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

private partial def trace (claim : Claim) (after : Kernel.Environment) (term : Expr) :
    StateT Findings ServerM Unit := do
  for name in term.getUsedConstants do
    if (← get).seen.contains name then continue
    modify fun findings => { findings with seen := findings.seen.insert name }
    if (claim.env.toKernelEnv.find? name).isSome then
      for used in axiomsOf claim.env name do
        unless claim.axioms.contains (privateToUserName used) do refuseAxiom used
      continue
    let helper type value (declaration : Declaration) := do
      trace claim after type
      trace claim after value
      modify fun findings => { findings with helpers := findings.helpers.push declaration }
    match after.find? name with
    | some (.thmInfo info) => helper info.type info.value (.thmDecl info)
    | some (.defnInfo info) => helper info.type info.value (.defnDecl { info with safety := .safe })
    | some (.opaqueInfo info) =>
      helper info.type info.value (.opaqueDecl { info with isUnsafe := false })
    | some (.axiomInfo _) => refuseAxiom name
    | _ => reject s!"the proof uses `{name}`, which it may not declare"

/-- Has the kernel check `proof`, and again all that it uses of `after` beyond the claim's own. -/
def audit (claim : Claim) (after : Environment) (proof : Expr) : ServerM Unit := do
  if proof.hasMVar then reject "the proof is incomplete: it still holds metavariables"
  -- Axioms come first, since the kernel runs compiled code for some of them.
  let (_, findings) ← (trace claim after.toKernelEnv proof).run {}
  let levelParams := (collectLevelParams (collectLevelParams {} claim.statement) proof).params
  let whole := Declaration.thmDecl {
    name := .num `audited 0, levelParams := levelParams.toList, type := claim.statement,
    value := proof }
  let options := debug.skipKernelTC.set claim.options false
  let mut env := claim.env.toKernelEnv
  for declaration in findings.helpers.push whole do
    match env.addDecl options declaration (some (← read)) with
    | .ok extended => env := extended
    | .error error => reject (← (error.toMessageData options).toString)

end Lemmata
