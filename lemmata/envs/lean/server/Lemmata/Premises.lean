import Lemmata.Goals

/-! What retrieval can offer. Printing is slow, so ranking goes by the constants in a statement. -/

open Lean Meta

namespace Lemmata

private def isGenerated (env : Environment) (name : Name) : Bool :=
  name.isInternalDetail || isAuxRecursor env name || isNoConfusion env name ||
    isMatcherCore env name || isReservedName env name ||
    (name matches .str _ "injEq" | .str _ "inj" | .str _ "sizeOf_spec" | .str _ "noConfusionType"
      | .str _ "ctorIdx" | .str _ "ctorElim" | .str _ "ctorElimType" | .str _ "toCtorIdx")

private def keywords (term : Expr) : String :=
  " ".intercalate (term.getUsedConstants.toList.map (privateToUserName · |>.toString false))

/-- Each as its name, whether it is a theorem, and its keywords. -/
def premises (moment : Moment) (isLocal : Bool) : Json :=
  let env := moment.coreState.env
  let constants := env.toKernelEnv.constants
  let add (found : Array (String × Json)) (name : Name) (info : ConstantInfo) :=
    let shown := if isLocal then privateToUserName name else name
    if info.isUnsafe || info matches .recInfo _ || isGenerated env shown ||
      (!isLocal && name.getRoot == `Lean) then found
    else
      let isTheorem := info matches .thmInfo _ | .axiomInfo _ &&
        (getOriginalConstKind? env name matches some .thm | some .axiom)
      found.push (shown.toString, .arr #[shown.toString, isTheorem, keywords info.type])
  let found := if isLocal then constants.map₂.foldl add #[] else constants.map₁.fold add #[]
  .arr ((found.qsort (·.1 < ·.1)).map (·.2))

def goalKeywords (moment : Moment) : ServerM String := do
  let some goal := moment.goals.head? | return ""
  let (words, _) ← moment.resume <| goal.withContext do
    let types := #[← goal.getType] ++ (← (← parameters).mapM (inferType ·))
    types.mapM fun type => keywords <$> instantiateMVars type
  return " ".intercalate words.toList

/-- The type of each, and its value if it is a definition and `withValues`. -/
def describe (moment : Moment) (names : Array String) (withValues : Bool) : ServerM Json := do
  let env := moment.coreState.env
  let (texts, _) ← moment.resume <| withLCtx {} {} <| names.mapM fun written => do
    let name := written.toName
    let some info := env.find? name <|> env.find? (mkPrivateName env name) | return ("", none)
    let value := if withValues && info matches .defnInfo _ then info.value? else none
    withCurrHeartbeats do return (← display info.type, ← value.mapM (display ·))
  return toJson texts

end Lemmata
