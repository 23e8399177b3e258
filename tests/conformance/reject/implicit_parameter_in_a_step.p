/* A step has no implicit parameters. */
num : type.
even : [num -> prop].
all_even : (even 'n).

theorem bad : (even 'n) {
    show (even 'n) by all_even.
}
