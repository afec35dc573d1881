models:
  - name: city_costs
    description: One row per city. A later file updates its figures.
    config:
      materialized: kept
      unique_key: [city, country]
      meta: {write: upsert, noun: city}
    columns:
      - {name: city, data_type: varchar(100), constraints: [{type: not_null}]}
      - {name: country, data_type: varchar(100), constraints: [{type: not_null}]}
      - {name: cost_index, data_type: "decimal(6,2)"}
      - {name: rent_index, data_type: "decimal(6,2)"}

  - name: country_regions
    description: One row per country that has a region.
    config:
      materialized: kept
      meta: {write: upsert, noun: country}
    columns:
      - {name: country, data_type: varchar(100), constraints: [{type: primary_key}]}
      - {name: region, data_type: varchar(50)}

  - name: food_prices
    description: One row per food. One that is counted has no unit.
    config:
      materialized: kept
      meta: {write: upsert, noun: food}
    columns:
      - {name: food_name, data_type: varchar(100), constraints: [{type: primary_key}]}
      - {name: quantity, data_type: "decimal(8,2)"}
      - {name: unit, data_type: varchar(20)}
      - {name: price, data_type: "decimal(8,2)"}

  - name: costly_countries
    description: One row per country, over its cities with a cost index of 60 or more.

  - name: price_list
    description: One row per food, with its price written as in German.

exposures:
  - name: ranking
    type: analysis
    owner: {name: Research}
    depends_on: [ref('costly_countries')]
    config:
      meta:
        export: {path: exports/costly_countries.csv, order_by: ranking}

  - name: prices
    type: analysis
    owner: {name: Research}
    depends_on: [ref('price_list')]
    config:
      meta:
        export: {path: exports/prices.xlsx, order_by: food_name}
