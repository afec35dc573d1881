"""Stage files as text for dbt to load."""

DEFAULT_WAIT_SECONDS = 600
