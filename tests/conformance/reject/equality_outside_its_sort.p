/* Equality is declared on numbers only, so it does not relate bags. */
num : type.
bag : type.
= : [num -> num -> prop].
empty : bag.
same : (= empty empty).
