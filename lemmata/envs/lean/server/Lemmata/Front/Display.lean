import Lemmata.Front.Problem

/-! The engine's terms and statements as Lean text, in the notation of the goal's place. -/

open Lean Meta Elab

namespace Lemmata.Front

/-- Also has the variables in scope, by the engine's names. -/
abbrev ShowM := ReaderT (Vocabulary × List (String × Expr)) TermElabM

partial def typeOf : Tree → ShowM Expr
  | .app "bool" _ => return mkConst ``Bool
  | .app "int" _ => return mkConst ``Int
  | sort@(.app "->" #[input, result]) => do
    if let some (_, type) := (← read).1.arrows.find? (·.1 == sort) then return type
    mkArrow (← typeOf input) (← typeOf result)
  | sort => do
    let some entry := (← read).1.sorts.find? (.leaf ·.name == sort) | throwError "unknown sort"
    return entry.type

/-- The engine has one sort for `Bool` and `Prop`. -/
partial def coerced (term wanted : Expr) : MetaM Expr := do
  let (given, wanted) := (← whnfD (← inferType term), ← whnfD wanted)
  if wanted.isProp && !given.isProp then
    if term.isConstOf ``true then return mkConst ``True
    if term.isConstOf ``false then return mkConst ``False
    return ← mkEq term (mkConst ``true)
  if given.isProp && !wanted.isProp then
    let decidable := (← synthInstance? (.app (mkConst ``Decidable) term)).getD
      (.app (mkConst ``Classical.propDecidable) term)
    return mkApp2 (mkConst ``Decidable.decide) term decidable
  let .forallE name input result _ := wanted | return term
  if ← isDefEq given wanted then return term
  withLocalDeclD name input fun x => do
    mkLambdaFVars #[x] (← coerced (term.beta #[← coerced x given.bindingDomain!]) result)

private def renamed : Expr → List String → Expr
  | .lam _ type body info, name :: rest => .lam (.mkSimple name) type (renamed body rest) info
  | other, _ => other

private partial def applied (function : Expr) (arguments : List Expr) : MetaM Expr := do
  let .forallE _ input _ info ← whnfD (← inferType function) | return function
  if info.isInstImplicit then return ← applied (function.beta #[← synthInstance input]) arguments
  let argument :: rest := arguments | do
    let env ← getEnv
    -- Nobody writes `LT.lt n`.
    let isNotation := function.eta.getAppFn.constName?.any fun head =>
      head == ``Eq || (env.getProjectionFnInfo? head).any (·.fromClass)
    return if isNotation then renamed function ["x", "y"] else function.eta
  applied (function.beta #[← coerced argument input]) rest

private def asProp (term : Expr) : MetaM Expr := coerced term (mkSort 0)

private def denied (claim : Expr) : MetaM Expr := do
  match_expr claim with
  | Eq _ a b => if b.isConstOf ``true then mkEq a (mkConst ``false) else mkAppM ``Ne #[a, b]
  | LE.le type _ a b =>
    if [``Nat, ``Int].any type.isConstOf then mkAppM ``LT.lt #[b, a] else return mkNot claim
  | True => return mkConst ``False
  | _ => return mkNot claim

private def equal (left right : Expr) : MetaM Expr := do
  if !(← isProp left) && !(← isProp right) then mkEq left (← coerced right (← inferType left))
  else return mkIff (← asProp left) (← asProp right)

private partial def integer? : Tree → Option Nat
  | .app "0" _ => some 0
  | .app "1" _ => some 1
  | .app "bit0" #[half] => (integer? half).map (2 * ·)
  | .app "bit1" #[half] => (integer? half).map (2 * · + 1)
  | _ => none

/-- Successors are written as numerals and sums. -/
private def counted (term : Expr) : Expr :=
  match_expr term with
  | Nat.zero => mkNatLit 0
  | Nat.succ before =>
    if let some number := before.nat? then mkNatLit (number + 1)
    else if let (true, some number) := (before.isAppOfArity ``HAdd.hAdd 6, before.getAppArgs.back?.bind (·.nat?)) then
      mkNatAdd before.appFn!.appArg! (mkNatLit (number + 1))
    else mkNatAdd before (mkNatLit 1)
  | _ => term

partial def exprOf (tree : Tree) : ShowM Expr := do
  if let some number := integer? tree then return mkIntLit number
  let .app head parts := tree | throwError "a statement has no cases"
  let (vocabulary, variables) ← read
  let arguments ← parts.mapM exprOf
  let connective (ofBool ofProp : Name) : MetaM Expr := do
    if ← arguments.anyM (isProp ·) then return mkAppN (mkConst ofProp) (← arguments.mapM asProp)
    return mkAppN (mkConst ofBool) arguments
  match head, arguments with
  | "true", _ => return mkConst ``true
  | "false", _ => return mkConst ``false
  | "and", _ => connective ``Bool.and ``And
  | "or", _ => connective ``Bool.or ``Or
  | "not", #[test] => if ← isProp test then denied test else connective ``Bool.not ``Not
  | "+", #[a, b] =>
    return if b.isAppOfArity ``Neg.neg 3 then mkIntSub a b.appArg! else mkIntAdd a b
  | "*", #[a, b] => return mkIntMul a b
  | "neg", #[a] => return mkIntNeg a
  | "<=", #[a, b] => return mkIntLE a b
  | _, _ =>
    if let some value := variables.lookup head then return ← applied value arguments.toList
    let some symbol := vocabulary.symbols.find? (·.name == head) | throwError "unknown name {head}"
    if symbol.kind == .same && arguments.size == 2 then return ← equal arguments[0]! arguments[1]!
    return counted (← applied symbol.template arguments.toList)

private def withVariables (variables : List (String × Tree)) (inputs : Array Expr)
    (continuation : Array Expr → ShowM α) : ShowM α :=
  match variables with
  | [] => continuation inputs
  | (name, sort) :: rest => do
    withLocalDeclD (name.drop 1).toName (← typeOf sort) fun input =>
      withReader (fun (vocabulary, known) => (vocabulary, (name, input) :: known)) <|
        withVariables rest (inputs.push input) continuation

private def conclusionOf (statement : Statement) : ShowM Expr := do
  let left ← exprOf statement.left
  if statement.right == truth true then asProp left
  else if statement.right == truth false then denied (← asProp left)
  else equal left (← exprOf statement.right)

partial def claimOf (statement : Statement) : ShowM Expr :=
  withVariables statement.variables.toList #[] fun inputs => do
    mkForallFVars inputs (← mkArrowN (← statement.hypotheses.mapM claimOf) (← conclusionOf statement))

/-- In one line, and as plainly as still means the same when it is read back. -/
def textOf (term : Expr) : TermElabM String := do
  let env ← getEnv
  let plain ← Core.betaReduce term
  let marked (hasTypes : Bool) : CoreM Expr := Core.transform plain (post := fun part => do
    let some (.ctorInfo info) := part.getAppFn.constName?.bind env.find? | return .done part
    unless part.getAppNumArgs == info.numParams + info.numFields && part.isApp do return .done part
    -- Nothing but its type tells what `[]` is empty of.
    if hasTypes && info.numFields == 0 then return .done (part.setOption `pp.analysis.needsType true)
    -- Nobody writes `leaf.node 0 leaf`.
    return .done (if isOfCore env info.name then part else part.setOption `pp.fieldNotation false))
  let styles : List (Bool × List Name) := [(false, []), (false, [`pp.funBinderTypes, `pp.numericTypes]),
    (true, []), (false, [`pp.analyze]), (false, [`pp.explicit])]
  let mut text := ""
  for (hasTypes, style) in styles do
    let options (given : Options) := ([`pp.deepTerms, `pp.proofs] ++ style).foldl (·.setBool · true) given
    text := (← withOptions options (ppExpr (← marked hasTypes))).pretty (width := 100000)
    let .ok parsed := Parser.runParserCategory (← getEnv) `term text | continue
    let agrees ← withoutModifyingState <| Term.withoutErrToSorry do
      try
        let read ← Term.elabTermAndSynthesize parsed (← inferType term)
        pure (!read.hasExprMVar) <&&> isDefEq read term
      catch _ => return false
    if agrees then break
  return text

/-- The binders of the types and instances that `claim` needs, each with the name that it binds. -/
private def staticsOf (reading : Reading) (claim : Expr) : TermElabM (Array (String × String)) := do
  let mut needed := (← (collectFVars {} claim).addDependencies).fvarIds
  let mut binders := #[]
  for input in ← (← contextOf reading.goal).filterM (isStatic ·) do
    let type ← instantiateMVars (← inferType input)
    if (← isProp type) && !type.hasAnyFVar (!needed.contains ·) then needed := needed.push input.fvarId!
    unless needed.contains input.fvarId! do continue
    let (name, text) := (toString (← input.fvarId!.getUserName), toString (← ppExpr type))
    binders := binders.push <| if (← isClass? type).isSome then (text, s!"[{text}]")
      else (name, "{" ++ s!"{name} : {text}}")
  return binders

/-- The parts of a statement, and of `terms` in its variables. -/
def display (reading : Reading) (statement : Statement) (terms : Array Tree) : TermElabM Json :=
  reading.goal.withContext do
    -- The goal's own variables would clash with the statement's.
    let context ← (← contextOf reading.goal).foldlM (init := ← getLCtx) fun context input => do
      if ← isStatic input then return context
      return context.setUserName input.fvarId! (← mkFreshUserName `x)
    withLCtx' context <| ReaderT.run (r := (reading.vocabulary, [])) do
      let statics ← staticsOf reading (← claimOf statement)
      withVariables statement.variables.toList #[] fun inputs => do
        let types ← inputs.mapM fun input => do textOf (← inferType input)
        let hypotheses ← statement.hypotheses.mapM fun each => do textOf (← claimOf each)
        let terms ← terms.mapM fun each => do
          let term ← exprOf each
          return (← textOf term, ← isProp term)
        return json% { statics : $(statics), types : $(types), hypotheses : $(hypotheses),
                       conclusion : $(← textOf (← conclusionOf statement)), terms : $(terms) }

/-- Each sort as a type, and each symbol as a function on those types, with `Bool` for `Prop`. -/
def spelling (reading : Reading) : TermElabM Json :=
  reading.goal.withContext <| ReaderT.run (r := ({ reading.vocabulary with arrows := #[] }, [])) do
    let sorts ← reading.vocabulary.sorts.mapM fun sort => return (sort.name, ← textOf sort.type)
    let symbols ← (reading.vocabulary.symbols.filter (·.kind != .builtIn)).mapM fun symbol => do
      let type ← mkArrowN (← symbol.sorts.pop.mapM typeOf) (← typeOf symbol.sorts.back!)
      return (symbol.name, ← textOf (← coerced symbol.template type))
    return json% { sorts : $(sorts), symbols : $(symbols) }

end Lemmata.Front
