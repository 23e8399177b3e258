import Lemmata.Basic

/-! Moving source text sideways. Lean reads columns, so all lines move together, except those that
begin inside a token: a string would change. -/

open Lean

namespace Lemmata

def blanks (count : Nat) : String := "".pushn ' ' count

def columnAt (input : Parser.InputContext) (place : Nat) : Nat :=
  (input.fileMap.toPosition ⟨place⟩).column

private partial def tokensOverLines (part : Syntax) : Array (Nat × Nat) :=
  let found (text : String) := if text.contains '\n' then #[(startOf part, endOf part)] else #[]
  match part with
  | .atom _ text => found text
  | .ident _ text .. => found text.toString
  | _ => part.getArgs.flatMap tokensOverLines

/-- The source of `part`, with its leftmost line at the column `indent`. -/
def movedTo (indent : Nat) (input : Parser.InputContext) (part : Syntax) : String := Id.run do
  let (start, tokens) := (startOf part, tokensOverLines part)
  let column := columnAt input start
  let mut lines : Array (String × Option Nat) := #[]
  let mut place := start
  for text in (slice input.inputString start (endOf part)).splitOn "\n" do
    let line := if place == start then blanks column ++ text else text
    let margin := (line.toList.takeWhile (· == ' ')).length
    let stays := margin == line.length || tokens.any fun (first, last) => first < place && place < last
    lines := lines.push (line, if stays then none else some margin)
    place := place + text.utf8ByteSize + 1
  let least := (lines.filterMap (·.2)).foldl min column
  return "\n".intercalate <| lines.toList.map fun (line, margin) =>
    if margin.isSome then blanks indent ++ slice line least else line

end Lemmata
