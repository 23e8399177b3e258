name: propositional-logic
