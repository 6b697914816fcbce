"""The work of each stage on one split: files in, saved state out."""
