"""A model fitted on everyone and saved as JSON, with all that it needs to score a raw table."""
