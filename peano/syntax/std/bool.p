/* Booleans. Each connective is defined by cases on its first argument. */
data bool { false. true. }

function not : [bool -> bool] {
  (not false) = true.
  (not true) = false.
}
function and : [bool -> bool -> bool] {
  (and false 'b) = false.
  (and true 'b) = 'b.
}
function or : [bool -> bool -> bool] {
  (or false 'b) = 'b.
  (or true 'b) = true.
}
function implies : [bool -> bool -> bool] {
  (implies false 'b) = true.
  (implies true 'b) = 'b.
}
