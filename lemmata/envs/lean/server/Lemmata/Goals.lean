import Lemmata.Moment

/-! Printing goals. -/

open Lean Meta

namespace Lemmata

def display (term : Expr) : MetaM String :=
  return (← ppExpr (← instantiateMVars term)).pretty 100

private def goalJson (goal : MVarId) : MetaM Json := do
  let declaration ← goal.getDecl
  let locals : LocalContext := declaration.lctx.sanitizeNames.run' { options := ← getOptions }
  withLCtx locals declaration.localInstances do
    let mut hypotheses := #[]
    for each in locals do
      unless each.isImplementationDetail do
        hypotheses := hypotheses.push <| json% {
          name : $(each.userName.toString (escape := false)), type : $(← display each.type),
          value : $(← each.value?.mapM display) }
    let name := declaration.userName.eraseMacroScopes
    return json% {
      hypotheses : $(hypotheses), conclusion : $(← display declaration.type),
      name : $(if name.isAnonymous then none else some name.toString) }

def Moment.goalsJson (moment : Moment) : ServerM Json := do
  let (goals, _) ← { moment with heartbeats := 0 }.resume (moment.goals.mapM (goalJson ·))
  return toJson goals

end Lemmata
