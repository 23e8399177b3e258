inductive Tree (α : Type) where
  | leaf
  | node (left : Tree α) (item : α) (right : Tree α)

def slow : Tree α → List α
  | .leaf => []
  | .node l a r => slow l ++ a :: slow r

def fast : Tree α → List α → List α
  | .leaf, rest => rest
  | .node l a r, rest => fast l (a :: fast r rest)

theorem fast_nil (t : Tree α) : fast t [] = slow t := by
  sorry
