"""From `.rules` files to a `Program`.

Read in this order: `compile` (the whole pipeline), `packs` and `symbols` (what is declared where),
`expressions` and `statements` (names and types), one module for each sort of declaration, and then
`purity` and `lowering` (from the typed tree to instructions). `linting` runs the `lints` on the result.
"""
