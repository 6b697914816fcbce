"""Tables, figures and the page that gathers them. Nothing here has a row per person."""
