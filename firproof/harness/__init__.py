"""What the checkers share: the yardstick, candidates, searches and parallel runs."""
