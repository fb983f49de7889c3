"""One module for each agent. Each lists its readers in `READERS`."""
