import Lemmata.Basic

/-! Syntax by which a proof would run its own code, read files or start programs. -/

open Lean

namespace Lemmata

private def programRunners : List String := [
  "run_tac", "run_conv", "run_cmd", "run_elab", "run_meta", "by_elab", "include_str", "idbg"]

/-- Honest writers use these, but they compute outside the kernel. -/
private def evaluators : List String := [
  "eval%", "native_decide", "bv_decide", "bv_decide?", "bv_check", "polyrith", "plausible",
  "slim_check"]

private def harmlessOptions : List Name := [
  `maxRecDepth, `maxHeartbeats, `maxSynthPendingDepth, `synthInstance, `exponentiation, `linter,
  `pp, `backward, `tactic, `simprocs, `smartUnfolding, `autoImplicit, `relaxedAutoImplicit,
  `grind, `cbv, `warn, `diagnostics, `hygiene, `autoLift, `trace, `profiler, `format, `aesop,
  `eqns, `mvcgen]

/-- Of a `set_option`. A value that is a string may name a file to write. -/
def isHarmlessOption (setting : Syntax) : Bool :=
  !setting[3].isOfKind strLitKind && harmlessOptions.contains setting[1].getId.getRoot

/-- These file a fact or a definition for tactics to find. Others can name code to run. -/
private def harmlessAttributes : List String := [
  "simp", "grind", "grind?", "grind!", "ext", "congr", "refl", "symm", "trans", "norm_cast",
  "push_cast", "coe", "instance", "default_instance", "reducible", "semireducible", "irreducible",
  "instance_reducible", "implicit_reducible", "inline", "always_inline", "noinline", "specialize",
  "expose", "match_pattern", "elab_as_elim", "induction_eliminator", "cases_eliminator", "pp_nodot",
  "deprecated", "nolint", "aesop", "gcongr", "mono", "bound", "fun_prop", "continuity",
  "measurability"]

private def attributeName (given : Syntax) : String :=
  if given[0].isIdent then given[0].getId.toString else given[0].getAtomVal

/-- By these parts Lean knows the names that it made itself, and the code to run for a definition. -/
def isReservedName : Name → Bool
  | .str outer part => ["_@", "_hyg", "_unsafe_rec"].contains part || isReservedName outer
  | .num outer _ => isReservedName outer
  | .anonymous => false

private def program? : Syntax → Option String
  | .atom _ token => if programRunners.contains token then s!"`{token}` runs code" else none
  | .ident _ text name _ =>
    if isReservedName name then s!"the name `{text}` is reserved for Lean"
    else if [`IO.FS, `IO.Process].any (·.isPrefixOf name) then s!"`{name}` runs code" else none
  | _ => none

private partial def offence? (commands : PersistentHashMap SyntaxNodeKind Unit) (stx : Syntax) :
    Option String :=
  match stx with
  | .atom _ token =>
    let isCommand := token.startsWith "#" && token.length > 3 && token != "#check"
    if evaluators.contains token || isCommand then s!"`{token}` runs code"
    else if token == "first_par" then "`first_par` leaves tactics running after the proof"
    else program? stx
  | .node _ kind children =>
    if commands.contains kind then "a proof may hold no command"
    else if kind == ``Parser.Command.docComment && stx[1].isAtom then none
    else if kind == ``Parser.Term.unsafe || kind == ``Parser.Command.unsafe then
      "`unsafe` runs code"
    else if kind == ``Parser.Term.attrInstance &&
        !harmlessAttributes.contains (attributeName stx[1]) then
      s!"a proof may not set the attribute `{attributeName stx[1]}`"
    else if kind == ``Parser.Tactic.optConfig && (stx.find? (·.getId == `native)).isSome then
      "`native` runs code"
    else if stx[0].getAtomVal == "set_option" && !isHarmlessOption stx then
      s!"a proof may not set the option `{stx[1].getId}`"
    else children.findSome? (offence? commands)
  | _ => program? stx

/-- For all that will be elaborated. -/
def screen (env : Environment) (proof : Syntax) : ServerM Unit := do
  let commands := (Parser.parserExtension.getState env).categories.find? `command
  if let some reason := offence? ((commands.map (·.kinds)).getD {}) proof then
    reject s!"refused: {reason}"

/-- For what is set aside. It does nothing, but an attempt to run a program must not be paid. -/
def screenUnused (part : Syntax) : ServerM Unit := do
  if let some reason := part.find? (program? · |>.isSome) >>= program? then
    reject s!"refused: {reason}"

end Lemmata
