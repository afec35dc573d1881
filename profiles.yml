# The only place that knows how to connect. `python -m ingest` opens its connection from here too.
warehouse:
  target: "{{ env_var('DBT_TARGET', 'duckdb') }}"
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('WAREHOUSE_PATH', 'warehouse.duckdb') }}"
      schema: "{{ env_var('WAREHOUSE_SCHEMA', 'main') }}"
      settings:
        # Beyond this DuckDB works on disk. Left to itself it takes most of the machine's memory first.
        memory_limit: "{{ env_var('WAREHOUSE_MEMORY', '2GB') }}"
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
      # With no password, the driver logs in by an external password store.
      password: "{{ env_var('DBT_ORACLE_PASSWORD', '') or none }}"
      connection_string: "{{ env_var('DBT_ORACLE_CONNECT_STRING', '') }}"
      host: "{{ env_var('DBT_ORACLE_HOST', '') }}"
      port: "{{ env_var('DBT_ORACLE_PORT', '1521') | int }}"
      protocol: "{{ env_var('DBT_ORACLE_PROTOCOL', 'tcp') }}"
      service: "{{ env_var('DBT_ORACLE_SERVICE', '') }}"
      tns_name: "{{ env_var('DBT_ORACLE_TNS_NAME', '') }}"
      # The server's DB_NAME. Only `dbt docs generate` needs it to be right.
      database: "{{ env_var('DBT_ORACLE_DATABASE', '') or 'ORACLE' }}"
      # A proxy login, me[owner], works in the owner's schema.
      schema: "{{ env_var('DBT_ORACLE_SCHEMA', '') or env_var('DBT_ORACLE_USER', '').rstrip(']').split('[')[-1] }}"
      threads: 1
