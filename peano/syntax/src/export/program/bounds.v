Require Lia Wf_nat.
Module Sizes.
  Import Lia Wf_nat.
  Fixpoint tuple k : Type := match k with 0 => unit | S k => nat * tuple k end.
  Fixpoint before k : tuple k -> tuple k -> Prop :=
    match k with
    | 0 => fun _ _ => False
    | S k => fun x y => fst x < fst y \/ fst x = fst y /\ before k (snd x) (snd y)
    end.
  Lemma descent k : forall P : tuple k -> Prop,
    (forall y, (forall x, before k x y -> P x) -> P y) -> forall y, P y.
  Proof.
    induction k as [|k inner]; intros P step; [intro; apply step; intros ? []|].
    intros [n rest]; revert rest; induction n as [n outer] using lt_wf_ind.
    apply (inner (fun rest => P (n, rest))); intros rest below.
    apply step; intros [m other] [lower|[same lower]]; cbn in *; subst; auto.
  Qed.
  Ltac note fact :=
    let claim := type of fact in lazymatch goal with _ : claim |- _ => fail | _ => pose proof fact end.
  Ltac of_facts size := repeat match goal with H : _ = _ |- _ => note (f_equal size H) end.
  Ltac follow_cases := repeat (cbv beta iota; lazymatch goal with
    |- _ (match ?t with _ => _ end) <= _ => Cases.split_on t end).
  Ltac compare := cbn [before fst snd]; lia.
End Sizes.
