import Lemmata.Basic

/-! `exact?` and `rw?` keep an index of the library for the whole process, and fill it as their
caller sees the library. What a proof with an unusual view has filled in must not outlive it. -/

open Lean Meta

namespace Lemmata

/-- Lean keeps its indexes private. -/
local macro "private% " module:ident name:ident : term =>
  return mkIdent (mkPrivateNameCore module.getId name.getId)

/-- Gives the action that puts its present value back. -/
private def saved (cell : IO.Ref α) : BaseIO (BaseIO Unit) := cell.set <$> cell.get

private def savedIndexes : BaseIO (Array (BaseIO Unit)) := return #[
  ← saved (private% Lean.Meta.Tactic.LibrarySearch Lean.Meta.LibrarySearch.ext),
  ← saved (private% Lean.Meta.Tactic.LibrarySearch Lean.Meta.LibrarySearch.starLemmasExt),
  ← saved (private% Lean.Meta.Tactic.Rewrites Lean.Meta.Rewrites.ext)]

/-- The usual ones, which no index depends on. Filling one may take a minute. -/
private def isInertOption (setting : Syntax) : Bool :=
  let name := setting[1].getId
  [`maxHeartbeats, `synthInstance, `linter, `pp, `autoImplicit, `relaxedAutoImplicit].contains name.getRoot ||
    (name == `maxRecDepth && setting[3].isNatLit?.any (· ≥ defaultMaxRecDepth))

/-- Lean unfolds `f` to whatever is called `f._sunfold`. -/
private def changesView : Syntax → Bool
  | .ident _ _ (.str _ last) _ => last == smartUnfoldingSuffix
  | .atom _ word => ["attribute", "seal", "unseal"].contains word
  | part => part[0].getAtomVal == "set_option" && !isInertOption part

/-- `action` elaborates `parts`. -/
def protectingIndexes (parts : Array Syntax) (action : ServerM α) : ServerM α := do
  unless parts.any (·.find? changesView |>.isSome) do return ← action
  let restorers ← savedIndexes
  try action finally for restore in restorers do restore

end Lemmata
