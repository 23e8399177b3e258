Require Lia.
Definition Eventually' (P : nat -> Prop) : Prop := exists n, forall m, n <= m -> P m.
(* The value at which a sequence settles. It is used only on those that do. *)
Definition limit' {T : Type} (s : nat -> T) : T :=
  match decide' (exists! v, Eventually' (fun n => s n = v)) with
  | left h => proj1_sig (Description.constructive_definite_description _ h)
  | right _ => s 0
  end.
Lemma always' {P : nat -> Prop} : (forall n, P n) -> Eventually' P.
Proof. exists 0; auto. Qed.
Lemma after' {P Q : nat -> Prop} {A : Prop} :
  Eventually' P /\ A -> Eventually' (fun n => P n -> Q n) -> Eventually' Q.
Proof. intros [[a p] _] [b q]; exists (a + b); intros; apply q, p; Lia.lia. Qed.
Lemma settles' {T : Type} (s : nat -> T) (v : T) :
  Eventually' (fun n => s (S n) = v) -> Eventually' (fun n => s n = limit' s) /\ limit' s = v.
Proof.
  intros [a h].
  assert (some : Eventually' (fun n => s n = v)) by (exists (S a); intros [|n] ?; [|apply h]; Lia.lia).
  assert (only : forall w, Eventually' (fun n => s n = w) -> v = w).
  { intros w [b k]; rewrite <- (h (a + b)), k by Lia.lia; reflexivity. }
  replace (limit' s) with v; [auto|]. unfold limit'.
  destruct (decide' _) as [found|none]; [|destruct none; exists v; split; assumption].
  destruct (Description.constructive_definite_description _ found); auto.
Qed.
