"""One module for each group of commands. Each lists its COMMANDS, and imports the work only when it runs."""
