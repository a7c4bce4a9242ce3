"""Other ways to write the filter, right and known to be wrong."""
