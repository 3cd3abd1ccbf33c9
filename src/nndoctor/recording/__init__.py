"""What every adapter needs to turn a running program into records, written once."""
