/* A struck-out equals sign is no name, even if it is written as two characters. */
num : type.
≠ : [num -> num -> prop].
