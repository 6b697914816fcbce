"""Tables as researchers save them, read into numbers and text. Nothing ambiguous is guessed."""
