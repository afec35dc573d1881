name: cost_of_living
profile: warehouse
macro-paths: [../../macros]

flags:
  send_anonymous_usage_stats: false

on-run-start:
  - "{{ prepare_warehouse() }}"
