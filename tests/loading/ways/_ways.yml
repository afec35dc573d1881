models:
  - name: way_insert
    config: {materialized: kept, unique_key: code, meta: {write: insert}}
    columns: &columns
      - {name: code, data_type: char(8)}
      - {name: price, data_type: integer}
      - {name: is_active, data_type: integer}
  - name: way_update
    config: {materialized: kept, unique_key: code, meta: {write: update}}
    columns: *columns
  - name: way_upsert
    config: {materialized: kept, unique_key: code, meta: {write: upsert}}
    columns: *columns
  - name: way_delete
    config: {materialized: kept, unique_key: code, meta: {write: delete}}
    columns: *columns
  - name: way_inactive
    config: {materialized: kept, unique_key: code, meta: {write: delete, mark: {is_active: 0}}}
    columns: *columns
