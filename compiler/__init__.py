"""From `.rules` files to a `Program`.

`compile` is the whole pipeline. Its phases are `loading`, `naming`, `declarations` with the `bodies` inside
them, and `lowering`. `linting` runs the `lints` on the result, and they read it through `analysis`.
"""
