Module Cases.
  Ltac tidy := repeat match goal with
    | H : ?a = ?a |- _ => clear H
    | H : _ = _ |- _ => discriminate H
    | H : _ = _ |- _ => progress (injection H; clear H; intros)
    | _ => progress subst
    end.
  Ltac split_on t := destruct t eqn:?; try congruence; tidy.
  (* Proves an equation between decision trees by following them to their leaves. *)
  Ltac follow := repeat (cbv beta iota; lazymatch goal with
    | |- match ?t with _ => _ end = _ => split_on t
    | |- _ = match ?t with _ => _ end => split_on t
    end); cbv beta iota;
    first [ congruence
          | tidy; repeat match goal with H : _ = _ |- _ => rewrite H; clear H end; reflexivity ].
End Cases.
