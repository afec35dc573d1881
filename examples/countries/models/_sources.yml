sources:
  - name: atlas
    schema: "{{ target.schema }}"
    tables:
      - name: countries
        identifier: raw_countries
        description: One row per country, from Oracle or any other database.
        config:
          meta:
            ingest:
              url: "{{ env_var('COUNTRIES_URL', 'sqlite:///data/countries.sqlite') }}"
              table: countries
              redelivery: replace
        columns:
          - name: country_id_text
            config: {meta: {ingest: {type: integer}}}
          - name: country_name_text
