# The only place that knows how to connect. `python -m ingest` opens its connection from here too.
warehouse:
  target: "{{ env_var('DBT_TARGET', 'duckdb') }}"
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('WAREHOUSE_PATH', 'warehouse.duckdb') }}"
      schema: "{{ env_var('WAREHOUSE_SCHEMA', 'main') }}"
      threads: 1

    postgres:
      type: postgres
      host: "{{ env_var('PGHOST', 'localhost') }}"
      port: "{{ env_var('PGPORT', '5432') | int }}"
      user: "{{ env_var('PGUSER', 'postgres') }}"
      password: "{{ env_var('PGPASSWORD', '') }}"
      dbname: "{{ env_var('PGDATABASE', env_var('PGUSER', 'postgres')) }}"
      schema: "{{ env_var('WAREHOUSE_SCHEMA', 'public') }}"
      retries: 0
      threads: 1

    # A full descriptor wins over a host, and a host over a TNS name.
    oracle:
      type: oracle
      user: "{{ env_var('DBT_ORACLE_USER', '') }}"
      password: "{{ env_var('DBT_ORACLE_PASSWORD', '') }}"
      connection_string: "{{ env_var('DBT_ORACLE_CONNECT_STRING', '') }}"
      host: "{{ env_var('DBT_ORACLE_HOST', '') }}"
      port: "{{ env_var('DBT_ORACLE_PORT', '1521') | int }}"
      protocol: "{{ env_var('DBT_ORACLE_PROTOCOL', 'tcp') }}"
      service: "{{ env_var('DBT_ORACLE_SERVICE', '') }}"
      tns_name: "{{ env_var('DBT_ORACLE_TNS_NAME', '') }}"
      database: "{{ env_var('DBT_ORACLE_DATABASE', '') }}"
      schema: "{{ env_var('DBT_ORACLE_SCHEMA', env_var('DBT_ORACLE_USER', '')) }}"
      threads: 1
