models:
  - name: stg_units__sales
    description: >
      One row per sales line that waits for a decision: a row of a new or held delivery, or an open reject. Each value
      is typed, and is null beside a _problem column that says why when it can't be read.
    columns:
      - name: row_id
        description: The raw row.
      - name: sold_on
        description: The date of the sale, from one column or from day, month and year.

unit_tests:
  - name: numbers_are_exact_or_explained
    model: stg_units__sales
    overrides: &without_the_log
      # A unit test sees neither the sources' YAML nor the delivery log, so these stand in for them. Both branches of
      # the model then read the same rows, and each row is expected twice.
      macros:
        pending_rows: >
          select parts.*, dated.sold_on_text
          from __dbt__cte__units__excel_sales parts
          left join __dbt__cte__units__access_sales dated on parts.row_id = dated.row_id
        source_settings:
          columns:
            - {name: sales_units, header: Units, type: integer}
            - {name: sales_dollar, type: "decimal(12,2)"}
            - {name: sales_cost}
            - {name: cust_id}
            - {name: store_id}
            - {name: item_id}
            - {name: sold_day, type: day}
            - {name: sold_month, type: month}
            - {name: sold_year, type: year}
            - {name: sold_on, header: Date, type: date}
    given:
      - input: source('units', 'excel_sales')
        rows:
          - {sales_units_text: "1 200", sales_dollar_text: "(1.234,505 €)"}
          - {sales_units_text: "2.5", sales_dollar_text: "1,234"}
      - {input: "source('units', 'access_sales')", rows: []}
    expect:
      rows:
        - &read {sales_units: 1200, sales_dollar: -1234.51, sales_units_problem: null}
        - *read
        - &refused
          sales_units: null
          sales_dollar: null
          sales_units_problem: invalid_number|Units|Units "2.5" is not a whole number.|2.5
        - *refused

  - name: a_date_comes_from_three_columns_or_from_one
    model: stg_units__sales
    overrides: *without_the_log
    given:
      - input: source('units', 'excel_sales')
        rows:
          - {row_id: 1, sold_day_text: "29", sold_month_text: Feb, sold_year_text: "24"}
          - {row_id: 2, sold_day_text: "29", sold_month_text: "2", sold_year_text: "2023"}
      - input: source('units', 'access_sales')
        rows: [{row_id: 1, sold_on_text: 1st March 2024}, {row_id: 2, sold_on_text: "2025-05-55"}]
    expect:
      rows:
        - {sold_on: 2024-02-29, sold_on_problem: null}
        - {sold_on: 2024-03-01, sold_on_problem: null}
        - {sold_on: null, sold_on_problem: invalid_date|Date|Date "29/2/2023" is not a date.|29/2/2023}
        - {sold_on: null, sold_on_problem: invalid_date|Date|Date "2025-05-55" is not a date.|2025-05-55}
