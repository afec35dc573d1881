"""Getting started: a new project, a look into a strange file, and the YAML and SQL that load it."""
