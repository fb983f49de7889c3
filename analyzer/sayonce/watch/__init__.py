"""Keep the analysis up to date with nobody asking: the watcher, and the work behind the plugin's hooks."""
