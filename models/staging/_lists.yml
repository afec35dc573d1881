sources:
  - name: lists
    description: Lists of customers, items, stores and divisions. Each row adds or updates one row of its dimension.
    schema: "{{ target.schema }}"
    config:
      meta:
        ingest:
          path: "inbox/**/*"
    tables:
      - name: customers
        identifier: raw_customers
        description: One row per customer in a file, still as text.
        columns:
          - name: cust_id_text
            description: The key.
            config: {meta: {ingest: {header: CustID}}}
          - name: cust_name_text
            description: The full name.
            config: {meta: {ingest: {header: CustName}}}
          - name: cust_phone_text
            description: The phone number.
            config: {meta: {ingest: {header: CustPhone}}}
          - name: cust_street_text
            description: The street address.
            config: {meta: {ingest: {header: CustStreet}}}
          - name: cust_city_text
            description: The city.
            config: {meta: {ingest: {header: CustCity}}}
          - name: cust_state_text
            description: The state or province.
            config: {meta: {ingest: {header: CustState}}}
          - name: cust_zip_text
            description: The postal code.
            config: {meta: {ingest: {header: CustZip}}}
          - name: cust_nation_text
            description: The country.
            config: {meta: {ingest: {header: CustNation}}}

      - name: items
        identifier: raw_items
        description: One row per item in a file, still as text.
        columns:
          - name: item_id_text
            description: The key.
            config: {meta: {ingest: {header: ItemID}}}
          - name: item_name_text
            description: The catalogue name.
            config: {meta: {ingest: {header: ItemName}}}
          - name: item_brand_text
            description: The maker.
            config: {meta: {ingest: {header: ItemBrand}}}
          - name: item_category_text
            description: The group that reports add up by.
            config: {meta: {ingest: {header: ItemCategory}}}
          - name: item_unit_price_text
            description: The list price of one unit.
            config: {meta: {ingest: {header: ItemUnitPrice, type: "decimal(12,2)"}}}

      - name: divisions
        identifier: raw_divisions
        description: One row per division in a file, still as text.
        columns:
          - name: div_id_text
            description: The key.
            config: {meta: {ingest: {header: DivID}}}
          - name: div_name_text
            description: The name.
            config: {meta: {ingest: {header: DivName}}}
          - name: div_manager_text
            description: Who runs it.
            config: {meta: {ingest: {header: DivManager}}}

      - name: stores
        identifier: raw_stores
        description: One row per store in a file, still as text.
        columns:
          - name: store_id_text
            description: The key.
            config: {meta: {ingest: {header: StoreID}}}
          - name: div_id_text
            description: The division it belongs to.
            config: {meta: {ingest: {header: DivID}}}
          - name: store_manager_text
            description: Who runs it.
            config: {meta: {ingest: {header: StoreManager}}}
          - name: store_street_text
            description: The street address.
            config: {meta: {ingest: {header: StoreStreet}}}
          - name: store_city_text
            description: The city.
            config: {meta: {ingest: {header: StoreCity}}}
          - name: store_state_text
            description: The state or province.
            config: {meta: {ingest: {header: StoreState}}}
          - name: store_zip_text
            description: The postal code.
            config: {meta: {ingest: {header: StoreZip}}}
          - name: store_nation_text
            description: The country.
            config: {meta: {ingest: {header: StoreNation}}}
