"""How well absolute risks hold up on people whom the model never saw."""
