"""From a run folder to a report: run the rules, fold symptoms under causes, and rank."""
