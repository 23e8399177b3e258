/* The annotation's pattern mentions a function that the theory does not have. */
num : type.
positive : [num -> prop].
all_positive : [('a : num) -> (positive 'a)].
#forward all_positive ((next 'a) : num).
