models:
  - name: all_countries
    description: One row per country that the source has today.
    config:
      materialized: ledgered
      meta: {noun: country, sequence: all_countries_seq, update_on: [country_id], index_on: [country_id]}
    columns:
      - {name: country_key, data_type: integer, constraints: [{type: primary_key}]}
      - {name: country_id, data_type: integer, constraints: [{type: not_null}]}
      - {name: country_name, data_type: varchar(100), constraints: [{type: not_null}]}

  - name: countries_judged
    description: One row per country, with the filter's verdict. Both files read it, so no country is in both or neither.

exposures:
  - name: passed
    type: analysis
    owner: {name: Atlas}
    depends_on: [ref('countries_passed')]
    config:
      meta:
        export: {path: exports/passed.txt, delimiter: ";", order_by: country_name}

  - name: rejected
    type: analysis
    owner: {name: Atlas}
    depends_on: [ref('countries_rejected')]
    config:
      meta:
        export: {path: exports/rejected.txt, delimiter: ";", order_by: country_name}
