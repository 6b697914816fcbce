"""From a raw table to a cleaned matrix with its people and their outcome."""
