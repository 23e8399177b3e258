/* The connectives and quantifiers of classical logic. "Implies" and "for all" are the language's
   own arrow. Names have capitals, so that this file can stand beside std/bool.p. */
True : prop.
False : prop.
Not : [prop -> prop].
And : [prop -> prop -> prop].
Or : [prop -> prop -> prop].
Iff : [prop -> prop -> prop].
Exists : [('t : type) -> ['t -> prop] -> prop].

True_intro : True.
False_elim : [False -> ('A : prop) -> 'A].
Not_intro : [('A : prop) -> ['A -> False] -> (Not 'A)].
Not_elim : [('A : prop) -> (Not 'A) -> 'A -> False].
And_intro : [('A : prop) -> ('B : prop) -> 'A -> 'B -> (And 'A 'B)].
And_left : [('A : prop) -> ('B : prop) -> (And 'A 'B) -> 'A].
And_right : [('A : prop) -> ('B : prop) -> (And 'A 'B) -> 'B].
Or_left : [('A : prop) -> ('B : prop) -> 'A -> (Or 'A 'B)].
Or_right : [('A : prop) -> ('B : prop) -> 'B -> (Or 'A 'B)].
Or_elim : [('A : prop) -> ('B : prop) -> ('C : prop) -> (Or 'A 'B) -> ['A -> 'C] -> ['B -> 'C] -> 'C].
Iff_intro : [('A : prop) -> ('B : prop) -> ['A -> 'B] -> ['B -> 'A] -> (Iff 'A 'B)].
Iff_forward : [('A : prop) -> ('B : prop) -> (Iff 'A 'B) -> 'A -> 'B].
Iff_backward : [('A : prop) -> ('B : prop) -> (Iff 'A 'B) -> 'B -> 'A].
Exists_intro : [('t : type) -> ('P : ['t -> prop]) -> ('x : 't) -> ('P 'x) -> (Exists 't 'P)].
Exists_elim : [('t : type) -> ('P : ['t -> prop]) -> ('C : prop) -> (Exists 't 'P) -> [('x : 't) -> ('P 'x) -> 'C] -> 'C].
excluded_middle : [('A : prop) -> (Or 'A (Not 'A))].

#backward False_elim.
#backward Not_intro.
#backward And_intro.
#backward Or_left.
#backward Or_right.
#backward Or_elim infer infer infer infer subgoal subgoal.
#backward Iff_intro.
#backward Exists_intro.
#backward Exists_elim infer infer infer infer subgoal.
#forward And_left ('h : (And 'A 'B)).
#forward And_right ('h : (And 'A 'B)).
#forward excluded_middle.
