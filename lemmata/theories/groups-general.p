/* Groups, from a left identity and left inverses. */
= : [('t : type) -> 't -> 't -> prop].
G : type.
op : [G -> G -> G].
id : G.
inv : [G -> G].

op_assoc : [('x : G) -> ('y : G) -> ('w : G) -> (= (op (op 'x 'y) 'w) (op 'x (op 'y 'w)))].
id_l : [('x : G) -> (= (op id 'x) 'x)].
inv_l : [('x : G) -> (= (op (inv 'x) 'x) id)].

#forward op_assoc ((op (op 'x 'y) 'w) : G).
#forward id_l.
#forward inv_l.
