"""The rules: pure functions from a run's records to findings. One file is one rule, and its name is the rule's id."""
