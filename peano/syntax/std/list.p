/* Lists of items. Nothing is known of an item but that there is one. */
import "std/nat.p".

item : type.
some_item : item.
data list { nil. cons item list. }

function append : [list -> list -> list] {
  (append nil 'ys) = 'ys.
  (append (cons 'x 'xs) 'ys) = (cons 'x (append 'xs 'ys)).
}
function length : [list -> nat] {
  (length nil) = z.
  (length (cons 'x 'xs)) = (s (length 'xs)).
}
function reverse : [list -> list] {
  (reverse nil) = nil.
  (reverse (cons 'x 'xs)) = (append (reverse 'xs) (cons 'x nil)).
}
function map : [[item -> item] -> list -> list] {
  (map 'f nil) = nil.
  (map 'f (cons 'x 'xs)) = (cons ('f 'x) (map 'f 'xs)).
}
function filter : [[item -> bool] -> list -> list] {
  (filter 'p nil) = nil.
  (filter 'p (cons 'x 'xs)) = (cons 'x (filter 'p 'xs)) if ('p 'x) = true.
  (filter 'p (cons 'x 'xs)) = (filter 'p 'xs) if ('p 'x) = false.
}
