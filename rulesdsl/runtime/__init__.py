"""Games and states, as programs use them."""
