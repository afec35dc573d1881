sources:
  - name: units
    description: Sales as the business units send them. A file goes to the table whose columns it has, whatever its format.
    schema: "{{ target.schema }}"
    config:
      meta:
        ingest:
          path: "inbox/**/*"
    tables:
      - name: excel_sales
        identifier: raw_excel_sales
        description: One row per line of a file that has day, month and year columns, still as text.
        config:
          loaded_at_query: "{{ last_staged_at('units.excel_sales') }}"
          freshness: {warn_after: {count: 8, period: day}}
          meta:
            ingest:
              sample: samples/north_sales.xlsx
        columns:
          - &sales_units
            name: sales_units_text
            description: How many were sold.
            config: {meta: {ingest: {header: SalesUnits, type: integer}}}
          - &sales_dollar
            name: sales_dollar_text
            description: What the customer paid.
            config: {meta: {ingest: {header: SalesDollar, type: "decimal(12,2)"}}}
          - &sales_cost
            name: sales_cost_text
            description: What the goods cost us.
            config: {meta: {ingest: {header: SalesCost, type: "decimal(12,2)"}}}
          - &cust_id
            name: cust_id_text
            description: The customer.
            config: {meta: {ingest: {header: CustID}}}
          - &store_id
            name: store_id_text
            description: The store.
            config: {meta: {ingest: {header: StoreID}}}
          - &item_id
            name: item_id_text
            description: The item.
            config: {meta: {ingest: {header: ItemID}}}
          - name: sold_day_text
            description: The day of the month.
            config: {meta: {ingest: {header: Day, type: day}}}
          - name: sold_month_text
            description: The month, as a number or an English name.
            config: {meta: {ingest: {header: Month, type: month}}}
          - name: sold_year_text
            description: The year.
            config: {meta: {ingest: {header: Year, type: year}}}

      - name: access_sales
        identifier: raw_access_sales
        description: One row per line of a file that has one date column, still as text.
        config:
          loaded_at_query: "{{ last_staged_at('units.access_sales') }}"
          freshness: {warn_after: {count: 8, period: day}}
          meta:
            ingest:
              sample: samples/south_sales.accdb
        columns:
          - *sales_units
          - *sales_dollar
          - *sales_cost
          - *cust_id
          - *store_id
          - *item_id
          - name: sold_on_text
            description: The date of the sale.
            config: {meta: {ingest: {header: myDate, type: date, aliases: [Date, SalesDate]}}}
