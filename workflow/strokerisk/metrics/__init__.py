"""How well scores rank people, and how sure we can be of that."""
