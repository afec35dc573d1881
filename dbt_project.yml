name: warehouse
profile: warehouse
require-dbt-version: [">=1.11.0", "<1.12.0"]

test-paths: [tests/data]
clean-targets: [target]

flags:
  send_anonymous_usage_stats: false

on-run-start:
  - "{{ prepare_warehouse() }}"

vars:
  # The days that SSTimeDim is filled with, when this project made the table.
  calendar_first_day: "2015-01-01"
  calendar_last_day: "2035-12-31"
  fiscal_year_start_month: 1
  # Whether to add the missing days to an SSTimeDim that was there before, or that someone else filled.
  extend_calendar: false

models:
  warehouse:
    +materialized: view

unit_tests:
  # dbt's unit tests write SQL that Oracle refuses. `python -m ingest doctor` checks the parsing there.
  +enabled: "{{ target.type != 'oracle' }}"
