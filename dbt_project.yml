name: warehouse
profile: warehouse
require-dbt-version: [">=1.11.0", "<1.12.0"]

test-paths: [tests/data]
clean-targets: [target]

flags:
  send_anonymous_usage_stats: false
