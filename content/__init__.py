"""The shipped packs: one folder of `.rules` files each."""
