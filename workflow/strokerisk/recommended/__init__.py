"""The method ``recommended``: linear, spline and boosted models, stacked out of fold."""
