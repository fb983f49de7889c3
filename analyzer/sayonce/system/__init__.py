"""The machine: settings, default places, files, locks, git and processes."""
