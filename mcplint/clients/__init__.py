"""Each client: its files, its keys and what they mean. `table` lists them all."""
