"""Framework-neutral records, the run folder that stores them, and read-only views over them."""
