sources:
  - name: living
    schema: "{{ target.schema }}"
    config:
      meta:
        ingest: {path: "data/*"}
    tables:
      - name: cities
        identifier: raw_cities
        description: One row per city, written as "City, Country".
        columns:
          - name: place_text
            config: {meta: {ingest: {header: City}}}
          - name: cost_index_text
            config: {meta: {ingest: {header: Cost of Living Index, type: "decimal(6,2)"}}}
          - name: rent_index_text
            config: {meta: {ingest: {header: Rent Index, type: "decimal(6,2)"}}}

      - name: regions
        identifier: raw_regions
        description: One row per country, with its region.
        columns:
          - name: country_text
          - name: region_text

      - name: food
        identifier: raw_food
        description: One row per food, written as "Name (quantity unit)".
        config:
          meta:
            ingest: {footer_rows: 3}
        columns:
          - name: food_text
          - name: price_text
            config: {meta: {ingest: {header: Price, type: "decimal(8,2)"}}}
