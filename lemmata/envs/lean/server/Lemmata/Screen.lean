import Lemmata.Basic

/-! Keeping a proof from running its own code, reading files or starting programs. -/

open Lean

namespace Lemmata

private def codeRunners : List String := [
  "run_tac", "run_conv", "run_cmd", "run_elab", "run_meta", "by_elab", "eval%", "include_str",
  "native_decide", "bv_decide", "bv_decide?", "bv_check", "polyrith", "plausible", "slim_check",
  "idbg"]

/-- Names that only code would use. -/
private def isEffectful : Name → Bool
  | .str parent part =>
    ["IO", "BaseIO", "EIO", "reduceBool", "reduceNat", "ofReduceBool", "ofReduceNat"].contains part
      || (part.startsWith "unsafe" && (part.toList.getD 6 ' ').isUpper) || isEffectful parent
  | _ => false

private def harmlessOptions : List Name := [
  `maxRecDepth, `maxHeartbeats, `maxSynthPendingDepth, `synthInstance, `exponentiation, `linter,
  `pp, `backward, `tactic, `simprocs, `smartUnfolding, `autoImplicit, `relaxedAutoImplicit,
  `grind, `cbv, `warn, `diagnostics, `hygiene, `autoLift]

private partial def offence? (commands : PersistentHashMap SyntaxNodeKind Unit) (stx : Syntax) :
    Option String :=
  match stx with
  | .atom _ token =>
    if codeRunners.contains token || (token.startsWith "#" && token.length > 3)
    then s!"`{token}` runs code" else none
  | .ident _ _ name _ => if isEffectful name then s!"`{name}` runs code" else none
  | .node _ kind children =>
    if commands.contains kind then "a proof may hold no command"
    else if kind == ``Parser.Term.unsafe then "`unsafe` runs code"
    else if kind == ``Parser.Term.attributes then "a proof may set no attribute"
    else if kind == ``Parser.Tactic.optConfig && (stx.find? (·.getId == `native)).isSome then
      "`native` runs code"
    else if stx[0].getAtomVal == "set_option" && !harmlessOptions.contains stx[1].getId.getRoot then
      s!"a proof may not set the option `{stx[1].getId}`"
    else children.findSome? (offence? commands)
  | .missing => none

def screen (env : Environment) (proof : Syntax) : ServerM Unit := do
  let commands := (Parser.parserExtension.getState env).categories.find? `command
  if let some reason := offence? ((commands.map (·.kinds)).getD {}) proof then
    reject s!"refused: {reason}"

private def isPlainData (env : Environment) (term : Expr) : Bool :=
  term.getUsedConstants.all fun name =>
    env.find? name matches some (.ctorInfo _) | some (.inductInfo _) ||
      [``OfNat.ofNat, ``instOfNatNat].contains name

/-- No list of words is complete: Lean also evaluates a tactic's settings, and a definition that
is given as a default argument's tactic. So nothing of a proof is compiled, but for settings that
are plain data. -/
def withoutCompiler (action : ServerM α) : ServerM α := do
  let compile ← compileDeclsRef.get
  compileDeclsRef.set fun names options => do
    -- The proof's own definitions need no code. This is the name of a term about to be evaluated.
    let [name] := names.toList | return
    unless name.hasMacroScopes && privateToUserName name.eraseMacroScopes == `_tmp do return
    unless (← getConstInfo name).value?.any (isPlainData (← getEnv)) do
      throwError "refused: a setting that is not plain data runs code"
    compile names options
  try action finally compileDeclsRef.set compile

end Lemmata
