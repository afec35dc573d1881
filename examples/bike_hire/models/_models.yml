models:
  - name: dim_station
    description: One row per docking station.
    config:
      materialized: kept
      meta: {write: upsert, noun: station}
    columns:
      - {name: station_id, data_type: varchar(10), constraints: [{type: primary_key}]}
      - {name: station_name, data_type: varchar(50)}
      - {name: district, data_type: varchar(50)}

  - name: dim_tariff
    description: One row per tariff. OTHER stands for any that is not listed.
    config:
      materialized: kept
      meta: {write: upsert, noun: tariff}
    columns:
      - {name: tariff_id, data_type: varchar(10), constraints: [{type: primary_key}]}
      - {name: tariff_name, data_type: varchar(50)}

  - name: fct_hires
    description: One row per hire. A corrected hire keeps its number.
    config:
      materialized: ledgered
      meta:
        noun: hire
        sequence: hire_no_seq
        number_by: [hired_on, hire_id]
        update_on: [hire_id]
        index_on: [hire_id]
    columns:
      - {name: hire_no, data_type: integer, constraints: [{type: primary_key}]}
      - {name: hire_id, data_type: varchar(20), constraints: [{type: not_null}]}
      - {name: hired_on, data_type: date, constraints: [{type: not_null}]}
      - name: start_id
        data_type: varchar(10)
        constraints: [{type: not_null}, {type: foreign_key, to: "ref('dim_station')", to_columns: [station_id]}]
      - name: end_id
        data_type: varchar(10)
        constraints: [{type: not_null}, {type: foreign_key, to: "ref('dim_station')", to_columns: [station_id]}]
      - name: tariff_id
        data_type: varchar(10)
        constraints: [{type: not_null}, {type: foreign_key, to: "ref('dim_tariff')", to_columns: [tariff_id]}]
      - {name: minutes, data_type: integer}
      - {name: km, data_type: "decimal(6,2)"}
      - {name: fee, data_type: "decimal(8,2)"}
      - {name: speed_kmh, data_type: "decimal(8,1)"}
      - {name: is_round_trip, data_type: integer}

  - name: hires_by_district
    description: One row per district in which a hire began.
