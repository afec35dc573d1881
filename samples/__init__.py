"""The invented sample warehouse and the script that makes it."""
