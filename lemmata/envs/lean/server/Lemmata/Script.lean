import Lemmata.Moment

/-! Steps as text: reading one, and writing them all into the theorem's source. -/

open Lean

namespace Lemmata

def Opened.parse (opened : Opened) (input : Parser.InputContext) : Except String Syntax :=
  parseAll Parser.Tactic.tacticSeq opened.start.parserContext input

/-- One under another, or each in brackets if they would then run together. -/
private def Opened.stack (opened : Opened) (steps : Array String) (indent : Nat) :
    Except String String := do
  let parsed ← steps.mapM fun step =>
    let input := inputOf step "tactic"
    (input, ·) <$> opened.parse input
  let lines (each : Parser.InputContext → Syntax → String) :=
    "\n".intercalate (parsed.map each.uncurry).toList
  let plain := lines (movedTo indent)
  if let .ok together := opened.parse (inputOf plain "proof") then
    if (parsed.flatMap (tacticsOf ·.2)).isEqv (tacticsOf together) Syntax.structEq then return plain
  return lines fun input step =>
    s!"{blanks indent}(\n{movedTo (indent + 2) input step}\n{blanks indent})"

/-- The source up to the end of the theorem's command, with these steps as the proof. A recursive
proof keeps the source's own hints at why it ends. -/
def Opened.written (opened : Opened) (steps : Array String) (isRecursive : Bool) :
    ServerM String := do
  let { input, command, stated, .. } := opened.site
  let text := input.inputString
  let indent := max (columnAt input (startOf command)) (columnAt input (startOf stated.command)) + 2
  let proof ← match opened.stack steps indent with
    | .ok proof => pure proof
    | .error error => reject error
  let hints := stated.terminationHints
  let kept := if hints.getPos?.isNone || !(isRecursive || opened.recursive.size > 1) then ""
    else s!"\n{blanks (columnAt input (startOf hints))}{slice text (startOf hints) (endOf hints)}"
  let rest := slice text (endOf stated.command) (endOf command)
  return s!"{slice text 0 (endOf stated.signature)} := by\n{proof}{kept}{rest}\n"

end Lemmata
