models:
  - name: int_sales_checked
    description: >
      One row per sales line that waits for a decision, with the keys of its four dimensions. Lookups are left joins, so
      a miss stays visible. A row whose _problem columns are all null can load; any other becomes a reject.

unit_tests:
  - name: an_id_matches_in_any_case_that_picks_one_row
    model: int_sales_checked
    given:
      - input: ref('stg_units__sales')
        rows: [{row_id: 1, cust_id: c1}, {row_id: 2, cust_id: Ab}, {row_id: 3, cust_id: ab}]
      - input: ref('sscustomer')
        rows: [{custid: C1}, {custid: AB}, {custid: Ab}]
      - {input: ref('ssitem'), rows: []}
      - {input: ref('ssstore'), rows: []}
      - {input: ref('sstimedim'), rows: []}
    expect:
      rows: [{row_id: 1, custid: C1}, {row_id: 2, custid: Ab}, {row_id: 3, custid: null}]

  - name: a_date_held_twice_doubles_no_sale_and_a_missing_one_is_named
    model: int_sales_checked
    given:
      - input: ref('stg_units__sales')
        rows: [{row_id: 1, sold_on: 2024-01-05}, {row_id: 2, sold_on: 2024-01-06}]
      - input: ref('sstimedim')
        rows:
          - {timeno: 9, timeday: 5, timemonth: 1, timeyear: 2024}
          - {timeno: 4, timeday: 5, timemonth: 1, timeyear: 2024}
      - {input: ref('sscustomer'), rows: []}
      - {input: ref('ssitem'), rows: []}
      - {input: ref('ssstore'), rows: []}
    expect:
      rows:
        - {row_id: 1, timeno: 4, sold_on_problem: null}
        - {row_id: 2, timeno: null, sold_on_problem: unknown_key|Date|Date "2024-01-06" is not in the calendar.|2024-01-06}
