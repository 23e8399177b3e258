def Eventually' (P : Nat → Prop) : Prop := ∃ n, ∀ m, n ≤ m → P m
/-- The value at which a sequence settles. It is used only on those that do. -/
def limit' {T : Type} (s : Nat → T) : T :=
  if h : ∃ v, Eventually' (s · = v) then h.choose else s 0
theorem always' {P : Nat → Prop} (h : ∀ n, P n) : Eventually' P := ⟨0, fun n _ => h n⟩
theorem after' {P Q : Nat → Prop} {A : Prop} :
    Eventually' P ∧ A → Eventually' (fun n => P n → Q n) → Eventually' Q :=
  fun ⟨⟨a, p⟩, _⟩ ⟨b, q⟩ => ⟨a + b, fun n _ => q n (by omega) (p n (by omega))⟩
theorem settles' {T : Type} (s : Nat → T) (v : T) :
    Eventually' (fun n => s (n + 1) = v) → Eventually' (s · = limit' s) ∧ limit' s = v := by
  intro ⟨a, h⟩
  have some : ∃ v, Eventually' (s · = v) := ⟨v, a + 1, fun | n + 1, _ => h n (by omega)⟩
  have ⟨b, chosen⟩ := some.choose_spec
  rw [limit', dif_pos some]
  exact ⟨⟨b, chosen⟩, (chosen (a + b + 1) (by omega)).symm.trans (h (a + b) (by omega))⟩
