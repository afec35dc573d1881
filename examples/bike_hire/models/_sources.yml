sources:
  - name: bikes
    schema: "{{ target.schema }}"
    config:
      meta:
        ingest: {path: "data/*", date_order: dmy}
    tables:
      - name: stations
        identifier: raw_stations
        description: One row per docking station.
        columns:
          - name: station_id_text
            config: {meta: {ingest: {header: Station}}}
          - name: station_name_text
            config: {meta: {ingest: {header: Name}}}
          - name: district_text

      - name: tariffs
        identifier: raw_tariffs
        description: One row per tariff.
        columns:
          - name: tariff_id_text
            config: {meta: {ingest: {header: Tariff}}}
          - name: tariff_name_text
            config: {meta: {ingest: {header: Label}}}

      - name: hires
        identifier: raw_hires
        description: One row per hire of a bike.
        columns:
          - name: hire_id_text
            config: {meta: {ingest: {header: Hire}}}
          - name: hired_on_text
            config: {meta: {ingest: {header: Day, type: date}}}
          - name: start_id_text
            config: {meta: {ingest: {header: From}}}
          - name: end_id_text
            config: {meta: {ingest: {header: To}}}
          - name: tariff_id_text
            config: {meta: {ingest: {header: Tariff, required: false}}}
          - name: minutes_text
            config: {meta: {ingest: {header: Minutes, type: integer}}}
          - name: km_text
            config: {meta: {ingest: {header: Km, type: "decimal(6,2)"}}}
          - name: fee_text
            config: {meta: {ingest: {header: Fee, type: "decimal(8,2)"}}}
