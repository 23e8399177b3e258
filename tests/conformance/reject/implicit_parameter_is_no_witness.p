/* An implicit parameter of a theorem stands for every number, not for one that fits. */
num : type.
zero : num.
even : [num -> prop].
zero_even : (even zero).

theorem bad : (even 'n) {
    intro n : num.
    apply zero_even.
}
