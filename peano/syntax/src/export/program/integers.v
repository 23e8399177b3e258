Require ZArith Lia.
Module Integers.
  Import ZArith Lia.
  Local Open Scope Z_scope.
  (* Euclidean: the remainder is never negative. *)
  Definition quotient a b := Z.sgn b * (a / Z.abs b).
  Definition remainder a b := a mod Z.abs b.
  Lemma downwards (P : Z -> Prop) :
    (forall a, a <= 0 -> P a) -> (forall a, 0 < a -> P (a + -1) -> P a) -> forall a, P a.
  Proof.
    intros low high a. destruct (Z_le_gt_dec a 0); [auto|].
    apply (Zlt_0_ind P); [|lia]. intros b ih ?.
    destruct (Z_le_gt_dec b 0); [auto|]. apply high, ih; lia.
  Qed.
  Ltac compare :=
    unfold Z.one; rewrite ?Z.double_spec, ?Z.succ_double_spec;
    repeat match goal with
    | |- context [?a =? ?b] => destruct (Z.eqb_spec a b)
    | |- context [?a <=? ?b] => destruct (Z.leb_spec a b)
    end; intros; try reflexivity; try discriminate.
  Ltac variables := repeat lazymatch goal with |- forall _ : Z, _ => intro end.
  Ltac arithmetic := variables; compare; nia.
  Ltac division :=
    variables; unfold quotient, remainder; rewrite ?Z.abs_opp, ?Z.sgn_opp; compare; try lia;
    rewrite ?Z.abs_eq, ?Z.sgn_pos in * by lia; Z.div_mod_to_equations; lia.
End Integers.
