"""Stage files as text for dbt to load."""
