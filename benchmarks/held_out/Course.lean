/-! Exercises in the manner of a course on functional programming. They are for measuring.
All are meant to be true, but `eval_subst` is false: its dot notation swaps `d` and `e`. -/

namespace Course

/-! ## A compiler for expressions -/

inductive Expr where
  | num (n : Nat)
  | var (name : String)
  | plus (a b : Expr)
  | times (a b : Expr)

abbrev Env := String → Nat

def Expr.eval (env : Env) : Expr → Nat
  | num n => n
  | var x => env x
  | plus a b => a.eval env + b.eval env
  | times a b => a.eval env * b.eval env

def Expr.size : Expr → Nat
  | num _ | var _ => 1
  | plus a b | times a b => a.size + b.size + 1

def Expr.subst (x : String) (by' : Expr) : Expr → Expr
  | num n => num n
  | var y => if y = x then by' else var y
  | plus a b => plus (subst x by' a) (subst x by' b)
  | times a b => times (subst x by' a) (subst x by' b)

def update (env : Env) (x : String) (n : Nat) : Env := fun y => if y = x then n else env y

def smartPlus : Expr → Expr → Expr
  | .num 0, b => b
  | a, .num 0 => a
  | .num m, .num n => .num (m + n)
  | a, b => .plus a b

def Expr.fold : Expr → Expr
  | plus a b => smartPlus a.fold b.fold
  | times a b => times a.fold b.fold
  | e => e

inductive Instr where
  | push (n : Nat)
  | load (name : String)
  | add
  | mul

def compile : Expr → List Instr
  | .num n => [.push n]
  | .var x => [.load x]
  | .plus a b => compile a ++ compile b ++ [.add]
  | .times a b => compile a ++ compile b ++ [.mul]

def compileOnto : Expr → List Instr → List Instr
  | .num n, rest => .push n :: rest
  | .var x, rest => .load x :: rest
  | .plus a b, rest => compileOnto a (compileOnto b (.add :: rest))
  | .times a b, rest => compileOnto a (compileOnto b (.mul :: rest))

def run (env : Env) : List Instr → List Nat → Option (List Nat)
  | [], stack => some stack
  | .push n :: code, stack => run env code (n :: stack)
  | .load x :: code, stack => run env code (env x :: stack)
  | .add :: code, b :: a :: stack => run env code ((a + b) :: stack)
  | .mul :: code, b :: a :: stack => run env code ((a * b) :: stack)
  | _, _ => none

theorem length_compile (e : Expr) : (compile e).length = e.size := by sorry
theorem compileOnto_nil (e : Expr) : compileOnto e [] = compile e := by sorry
theorem run_compile (env : Env) (e : Expr) : run env (compile e) [] = some [e.eval env] := by sorry
theorem eval_fold (env : Env) (e : Expr) : e.fold.eval env = e.eval env := by sorry
theorem size_fold (e : Expr) : e.fold.size ≤ e.size := by sorry
theorem eval_subst (env : Env) (x : String) (d e : Expr) :
    (e.subst x d).eval env = e.eval (update env x (d.eval env)) := by sorry

/-! ## Queues of two lists -/

structure Queue (α : Type) where
  front : List α
  back : List α

namespace Queue

def toList (q : Queue α) : List α := q.front ++ q.back.reverse

def push (q : Queue α) (a : α) : Queue α := { q with back := a :: q.back }

def pop (q : Queue α) : Option (α × Queue α) :=
  match q.front with
  | a :: rest => some (a, ⟨rest, q.back⟩)
  | [] =>
    match q.back.reverse with
    | [] => none
    | a :: rest => some (a, ⟨rest, []⟩)

def pushAll (q : Queue α) : List α → Queue α
  | [] => q
  | a :: as => (q.push a).pushAll as

def drain : Nat → Queue α → List α
  | 0, _ => []
  | n + 1, q =>
    match q.pop with
    | none => []
    | some (a, rest) => a :: drain n rest

theorem toList_push (q : Queue α) (a : α) : (q.push a).toList = q.toList ++ [a] := by sorry
theorem pop_eq_none (q : Queue α) : q.pop = none ↔ q.toList = [] := by sorry
theorem toList_of_pop (q r : Queue α) (a : α) (h : q.pop = some (a, r)) :
    q.toList = a :: r.toList := by sorry
theorem toList_pushAll (xs : List α) : (pushAll ⟨[], []⟩ xs).toList = xs := by sorry
theorem drain_eq_take (n : Nat) (q : Queue α) : drain n q = q.toList.take n := by sorry

end Queue

/-! ## Search trees -/

inductive Tree where
  | leaf
  | node (left : Tree) (key : Nat) (right : Tree)

namespace Tree

def insert (k : Nat) : Tree → Tree
  | leaf => node leaf k leaf
  | node l x r =>
    if k < x then node (l.insert k) x r else if x < k then node l x (r.insert k) else node l x r

def contains (k : Nat) : Tree → Bool
  | leaf => false
  | node l x r => if k < x then l.contains k else if x < k then r.contains k else true

def keys : Tree → List Nat
  | leaf => []
  | node l x r => l.keys ++ x :: r.keys

def All (p : Nat → Prop) : Tree → Prop
  | leaf => True
  | node l x r => l.All p ∧ p x ∧ r.All p

def Ordered : Tree → Prop
  | leaf => True
  | node l x r => l.All (· < x) ∧ r.All (x < ·) ∧ l.Ordered ∧ r.Ordered

def ofList (xs : List Nat) : Tree := xs.foldr insert leaf

def rotateRight : Tree → Tree
  | node (node a x b) y c => node a x (node b y c)
  | t => t

theorem contains_insert (t : Tree) (j k : Nat) :
    (t.insert k).contains j = (j == k || t.contains j) := by sorry
theorem insert_insert (t : Tree) (k : Nat) : (t.insert k).insert k = t.insert k := by sorry
theorem length_keys_insert (t : Tree) (k : Nat) :
    (t.insert k).keys.length ≤ t.keys.length + 1 := by sorry
theorem keys_rotateRight (t : Tree) : t.rotateRight.keys = t.keys := by sorry
theorem ordered_insert (t : Tree) (k : Nat) (h : t.Ordered) : (t.insert k).Ordered := by sorry
theorem contains_ofList (xs : List Nat) (k : Nat) : (ofList xs).contains k ↔ k ∈ xs := by sorry
theorem contains_iff_mem (t : Tree) (k : Nat) (h : t.Ordered) : t.contains k ↔ k ∈ t.keys := by sorry
theorem keys_increase (t : Tree) (h : t.Ordered) : t.keys.Pairwise (· < ·) := by sorry

end Tree

/-! ## Run-length coding -/

section
variable {α : Type} [DecidableEq α]

def encode : List α → List (Nat × α)
  | [] => []
  | a :: as =>
    match encode as with
    | (n, b) :: runs => if a = b then (n + 1, b) :: runs else (1, a) :: (n, b) :: runs
    | [] => [(1, a)]

def decode : List (Nat × α) → List α
  | [] => []
  | (n, a) :: runs => List.replicate n a ++ decode runs

def encodeFrom (a : α) (n : Nat) : List α → List (Nat × α)
  | [] => [(n, a)]
  | b :: bs => if a = b then encodeFrom a (n + 1) bs else (n, a) :: encodeFrom b 1 bs

theorem decode_encode (xs : List α) : decode (encode xs) = xs := by sorry
theorem length_encode (xs : List α) : (encode xs).length ≤ xs.length := by sorry
theorem sum_encode (xs : List α) : ((encode xs).map (·.1)).sum = xs.length := by sorry
theorem encode_positive (xs : List α) : ∀ run ∈ encode xs, 0 < run.1 := by sorry
theorem encode_replicate (n : Nat) (a : α) :
    encode (List.replicate (n + 1) a) = [(n + 1, a)] := by sorry
theorem decode_encodeFrom (a : α) (xs : List α) : decode (encodeFrom a 1 xs) = a :: xs := by sorry

end

end Course
