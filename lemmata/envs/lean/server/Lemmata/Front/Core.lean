import Lean

/-! What is known of Lean's own library. A name that a version of Lean lacks is passed over. -/

open Lean

namespace Lemmata.Front

/-- Lemmas that serve as a function's equations, where its definition is made for speed or for the
kernel. Each group has the word by which the names of lemmas speak of the function. -/
def coreEquations : List (String × List Name) := [
  ("add", [`Nat.add_zero, `Nat.add_succ]),
  ("mul", [`Nat.mul_zero, `Nat.mul_succ]),
  ("sub", [`Nat.sub_zero, `Nat.zero_sub, `Nat.succ_sub_succ]),
  ("pow", [`Nat.pow_zero, `Nat.pow_succ]),
  ("div", [`Nat.div_eq]),
  ("mod", [`Nat.mod_eq]),
  ("le", [`Nat.zero_le, `Nat.not_add_one_le_zero, `Nat.succ_le_succ_iff]),
  ("max", [`Nat.zero_max, `Nat.max_zero, `Nat.succ_max_succ]),
  ("min", [`Nat.zero_min, `Nat.min_zero, `Nat.succ_min_succ]),
  ("append", [`List.nil_append, `List.cons_append]),
  ("reverse", [`List.reverse_nil, `List.reverse_cons]),
  ("sum", [`List.sum_nil, `List.sum_cons]),
  ("mem", [`List.not_mem_nil, `List.mem_cons]),
  ("contains", [`List.contains_nil, `List.contains_cons]),
  ("count", [`List.count_nil, `List.count_cons]),
  ("countP", [`List.countP_nil, `List.countP_cons]),
  ("flatten", [`List.flatten_nil, `List.flatten_cons]),
  ("flatMap", [`List.flatMap_nil, `List.flatMap_cons]),
  ("zip", [`List.zip_nil_left, `List.zip_nil_right, `List.zip_cons_cons]),
  ("range", [`List.range_zero, `List.range_succ]),
  ("getElem?", [`List.getElem?_nil, `List.getElem?_cons_zero, `List.getElem?_cons_succ]),
  ("getLast?", [`List.getLast?_nil, `List.getLast?_singleton, `List.getLast?_cons_cons]),
  ("erase", [`List.erase_nil, `List.erase_cons]),
  ("pairwise", [`List.Pairwise.nil, `List.pairwise_cons]),
  ("nodup", [`List.nodup_nil, `List.nodup_cons])]

/-- Lemmas by which a proposition is a statement for all values, which the engine can take apart. -/
def coreQuantifiers : List Name := [`List.perm_iff_count]

/-- Laws that the engine's simplifier can use, and that Lean's leaves to `omega` and `grind`. -/
def coreLaws : List Name := [
  `Nat.zero_add, `Nat.succ_add, `Nat.add_assoc, `Nat.add_comm, `Nat.add_left_comm,
  `Nat.zero_mul, `Nat.succ_mul, `Nat.mul_add, `Nat.add_mul, `Nat.mul_assoc, `Nat.mul_comm,
  `Nat.mul_left_comm, `Nat.pow_add, `Nat.le_refl, `Nat.le_trans, `Nat.le_antisymm,
  `Nat.le_of_not_le, `Nat.le_succ_of_le, `Nat.le_add_right, `Nat.le_add_left, `Nat.max_assoc,
  `Nat.max_comm, `Nat.le_max_left, `Nat.le_max_right, `Nat.max_le, `Nat.min_assoc, `Nat.min_comm,
  `Nat.min_le_left, `Nat.min_le_right, `Nat.le_min]

end Lemmata.Front
