"""What a team tells mcplint: its configuration, suppressions and baseline."""
