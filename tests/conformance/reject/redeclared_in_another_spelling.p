/* An accent as one character and as two make the same name. */
num : type.
zéro : num.
zéro : num.
