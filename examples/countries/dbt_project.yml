name: countries
profile: warehouse
macro-paths: [../../macros]

flags:
  send_anonymous_usage_stats: false

on-run-start:
  - "{{ prepare_warehouse() }}"
