"""Our speed beside the peers that a user could install instead. Run by `make bench`."""
