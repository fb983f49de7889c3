"""From a log's bytes to clean events, for any agent."""
