"""The networks in torch, and the learners that train them."""
