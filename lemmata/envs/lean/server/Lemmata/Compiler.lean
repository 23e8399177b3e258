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

/-- An action is one too. The kernel decides, since no attribute stops it from unfolding a type. -/
private def isFunction (term : Expr) : MetaM Bool := do
  return (← ofExceptKernelException (Kernel.whnf (← getEnv) {} (← inferType term))).isForall

/-- The structure, the field's index, and the value that the field is taken from. -/
private def projection? (trusted : Environment) (term : Expr) : Option (Name × Nat × Expr) := do
  if let .proj type index inner := term then return (type, index, inner)
  let info ← term.getAppFn.constName? >>= trusted.getProjectionFnInfo?
  guard (!info.fromClass && term.getAppNumArgs == info.numParams + 1)
  let .ctorInfo constructor ← trusted.find? info.ctorName | none
  return (constructor.induct, info.i, term.appArg!)

/-- Whether the term only puts values together: literals, and constants that `trusted` has. It
applies no function, and puts none in a field but its default, or the same field of a constant. -/
private partial def isPlainData (trusted : Environment) (term : Expr) : MetaM Bool := do
  if term.getUsedConstants.all numerals.contains then return true
  match term with
  | .mdata _ inner => isPlainData trusted inner
  | .letE _ _ value body _ =>
    isPlainData trusted value <&&> isPlainData trusted (body.instantiate1 value)
  | _ =>
    if ← isType term <||> isProof term then return true
    if ← isFunction term then return false
    if let some (_, _, inner) := projection? trusted term then return ← isPlainData trusted inner
    let some info := term.getAppFn.constName? >>= trusted.find? | return false
    let arguments := term.getAppArgs
    if let .ctorInfo constructor := info then
      let defaults := defaultsOf trusted constructor.induct
      return ← (arguments.extract constructor.numParams).zipIdx.allM fun (argument, place) => do
        if let some (type, index, inner) := projection? trusted argument.consumeMData then
          if type == constructor.induct && index == place then return ← isPlainData trusted inner
        pure (defaults.contains argument) <||> isPlainData trusted argument
    return arguments.isEmpty && !info.isUnsafe

/-- `trusted` is the environment from before the proof. `skip` is told what is left without code. -/
def withoutCompiler (trusted : Environment) (action : ServerM α)
    (skip : Array Name → BaseIO Unit := fun _ => pure ()) : ServerM α := do
  let compile ← compileDeclsRef.get
  compileDeclsRef.set fun names options => do
    -- The proof's own definitions need no code. This is the name of a term about to be evaluated.
    -- It ends in a number, which no written name does.
    let isSetting (name : Name) :=
      name.isNum && name.hasMacroScopes && privateToUserName name.eraseMacroScopes == `_tmp
    let #[name] := names | skip names
    unless isSetting name do return ← skip names
    if (← getEnv).contains (Compiler.mkUnsafeRecName name) then
      throwError "refused: Lean would compile another definition in the place of a setting"
    unless ← (isPlainData trusted (← getConstInfo name).value!).run' do
      throwError "refused: a setting that is not plain data runs code"
    compile names options
  try action finally compileDeclsRef.set compile

end Lemmata
