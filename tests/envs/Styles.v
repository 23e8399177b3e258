(* Valid Coq that is hard to cut into sentences, or to tell from a theorem. *)
Require Import Coq.Program.Tactics String PrimInt63.

Program Lemma program : forall n : nat, 0 + n = n. Proof. reflexivity. Qed.
#[local, program] Theorem attributes : True. Proof. exact I. Time Qed.
Time Polymorphic Fact (* a. "*)" *) timed' : True. exact I. Timeout 9 Qed.
Remark αβ₁ : True. Proof using. Proof with auto. idtac... Save saved.
Goal True. Proof. exact I. Qed.
Goal True. Abort.
Goal True. Proof. idtac. Proof. exact I. Qed.
Definition opaque : 1 = 1. reflexivity. Qed.
Definition data : nat. exact 0. Defined.
Class Fine := fine : True.
#[export] Instance instance : Fine. Proof. exact I. Qed.
Fail Lemma refused : nothing.
Notation "<[ x := y ]> t" := (x + y + t) (at level 20).
Example substitution : <[1 := 2]> 3 = 6. reflexivity. Qed.
#[local] Example body : nat := let x := 1 in x.

Inductive even : nat -> Prop := e0 : even 0 | eS n : odd n -> even (S n)
with odd : nat -> Prop := oS n : even n -> odd (S n).
Lemma on_even n (e : even n) : match n with 0 => True | _ => True end
with on_odd n (o : odd n) : True.
Proof. - destruct n; exact I. - exact I. Qed.

Lemma after_the_last_goal : True. Proof. exact I. all: fail. Unshelve. Qed.
Lemma focusing : True /\ True /\ True /\ True.
Proof.
  refine (conj ?[a] (conj _ (conj _ _))).
  2 (* the second *) : { exact I. }
  [a]: { Fail }
    Fail exact 0. Time Timeout 9 exact I. }
  Focus 2. Info 0 exact I.
  Time { try (simpl in *); exact I. }
Qed.
Ltac Finish := exact I.
Tactic Notation "Case" ident(x) := destruct x.
Lemma capitals (b : bool) : True. Proof. Case b; [ idtac.. ]. --Finish. --(Finish). Qed.

(* An obligation can wait while other theorems are proved. *)
Obligation Tactic := idtac.
Program Definition one : {n : nat | n > 0} := 1.

Lemma again : False. Abort.
Lemma again : True. Proof. exact I. Qed.
Lemma by_term : True. Proof I.
Lemma before_obligation : True. Proof. Fail Fail exact I. exact I. Qed.
Next Obligation. apply le_n. Qed.

Set Nested Proofs Allowed.
Definition outer : True. Lemma inner : True. exact I. Qed. exact inner. Defined.

Module Type Same. Parameter n : nat. Axiom same : n = n. End Same.
Module Functor (Import X : Same).
  Lemma by_parameter : n = n. Proof. exact same. Qed.
End Functor.
Module Export(notations) Sealed : Same with Definition n := let x := 0 in x.
  Definition n := let x := 0 in x.
  Lemma same : n = n. Proof. reflexivity. Qed.
End Sealed.
Lemma by_sealed : Sealed.n = Styles.Sealed.n. Proof. exact Sealed.same. Qed.
Reserved Infix "mod" (at level 40).
Lemma primitive (x : int) : add x x = PrimInt63.mod x x -> True. Proof. trivial. Qed.

Notation "a +. b" := (S (a + b)) (at level 50, left associativity).
Notation "'λ' x . t" := (fun x : nat => t) (at level 0, x name, t at level 0).
Notation "a !." := (a + a) (at level 2).
Notation "<< a ... b >>" := (b - a).
Definition dotted := 0 +. 1.
Lemma plus_dot n : 0 +. n = S n with hidden (n : nat) : True.
Proof. change (S n = 0 +.
  n). reflexivity. exact I. Qed.
Lemma lambda : exists f, f 1 = 1. Proof. exists λ x . x. reflexivity. Qed.
Lemma postfix : 2 = 1 !.. Proof. pose 1 !.. pose << 1 ... 2 >>. reflexivity. Qed.

Notation "[ a , b )" := (a <= b) (at level 0, a at level 0, b at level 0).
Lemma half_open : 1 <= 1. Proof. change ([1, 1)). change [1, 1). apply le_n. Qed.

Lemma lines : exists s, length s = 20.
Proof. exists "a. (* ""b)
  Qed. <&>"%string. reflexivity. Qed.

(* Listed:
   program attributes timed' saved Unnamed_thm Unnamed_thm0 opaque instance substitution on_even
   on_odd after_the_last_goal focusing capitals again@44 again by_term before_obligation inner
   Functor.by_parameter Sealed.same by_sealed primitive plus_dot hidden lambda postfix half_open
   lines *)
