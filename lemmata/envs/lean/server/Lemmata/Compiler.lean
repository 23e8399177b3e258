import Lemmata.Basic

/-! No list of words is complete: Lean also evaluates a tactic's settings, and a definition that is
given as a default argument's tactic. So nothing of a proof is compiled, but for plain settings. -/

open Lean Meta

namespace Lemmata

private def numerals : List Name := [
  ``Nat, ``OfNat.ofNat, ``instOfNatNat, ``HAdd.hAdd, ``instHAdd, ``instAddNat, ``HMul.hMul,
  ``instHMul, ``instMulNat, ``HPow.hPow, ``instHPow, ``instPowNat, ``instNatPowNat]

/-- What a structure's author gave its fields. Lean writes these into a setting's term. -/
private def defaultsOf (trusted : Environment) (type : Name) : Array Expr :=
  if !isStructure trusted type then #[] else
    (getStructureFields trusted type).filterMap fun field => do
      let value ← (← trusted.find? (← getEffectiveDefaultFnForField? trusted type field)).value?
      return if value.isAppOfArity ``id 2 then value.appArg! else value

/-- Whether the term only puts values together: literals, and constants that `trusted` has. It
applies no function, and it holds none but a field's default. -/
private partial def isPlainData (trusted : Environment) (term : Expr) : MetaM Bool := do
  if term.getUsedConstants.all numerals.contains then return true
  match term with
  | .mdata _ inner | .proj _ _ inner => isPlainData trusted inner
  | .letE _ _ value body _ =>
    isPlainData trusted value <&&> isPlainData trusted (body.instantiate1 value)
  | _ =>
    if ← isType term <||> isProof term then return true
    let some info := term.getAppFn.constName? >>= trusted.find? | return false
    let arguments := term.getAppArgs
    if let .ctorInfo constructor := info then
      let defaults := defaultsOf trusted constructor.induct
      return ← (arguments.extract constructor.numParams).allM fun argument =>
        pure (defaults.contains argument) <||> isPlainData trusted argument
    if let some projection := trusted.getProjectionFnInfo? info.name then
      if projection.fromClass || arguments.size != projection.numParams + 1 then return false
      return ← isPlainData trusted term.appArg!
    return arguments.isEmpty && !info.isUnsafe && !(← whnfD info.type).isForall

/-- `trusted` is the environment from before the proof. `skip` is told what is left without code. -/
def withoutCompiler (trusted : Environment) (action : ServerM α)
    (skip : Array Name → BaseIO Unit := fun _ => pure ()) : ServerM α := do
  let compile ← compileDeclsRef.get
  compileDeclsRef.set fun names options => do
    -- The proof's own definitions need no code. This is the name of a term about to be evaluated.
    let isSetting (name : Name) :=
      name.hasMacroScopes && privateToUserName name.eraseMacroScopes == `_tmp
    let #[name] := names | skip names
    unless isSetting name do return ← skip names
    unless ← (isPlainData trusted (← getConstInfo name).value!).run' do
      throwError "refused: a setting that is not plain data runs code"
    compile names options
  try action finally compileDeclsRef.set compile

end Lemmata
