/* A relation between two sorts cannot be equality. */
num : type.
bag : type.
= : [num -> bag -> prop].
