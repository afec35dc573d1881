models:
  - name: sscustomer
    description: One row per customer. A file's row adds its customer or updates it in place.
    config:
      materialized: kept
      schema: "{{ env_var('STAR_SCHEMA', target.schema) }}"
      meta: {write: upsert, noun: customer}
    columns:
      - name: custid
        description: The key.
        data_type: char(8)
        constraints: [{type: primary_key}]
        data_tests: [unique]
      - name: custname
        description: The full name.
        data_type: varchar(30)
        constraints: [{type: not_null}]
      - name: custphone
        description: The phone number.
        data_type: varchar(15)
        constraints: [{type: not_null}]
      - name: custstreet
        description: The street address.
        data_type: varchar(50)
        constraints: [{type: not_null}]
      - name: custcity
        description: The city.
        data_type: varchar(30)
        constraints: [{type: not_null}]
      - name: custstate
        description: The state or province.
        data_type: varchar(20)
        constraints: [{type: not_null}]
      - name: custzip
        description: The postal code.
        data_type: varchar(10)
        constraints: [{type: not_null}]
      - name: custnation
        description: The country.
        data_type: varchar(20)
        constraints: [{type: not_null}]

  - name: ssitem
    description: One row per item on sale.
    config:
      materialized: kept
      schema: "{{ env_var('STAR_SCHEMA', target.schema) }}"
      meta: {write: upsert, noun: item}
    columns:
      - name: itemid
        description: The key.
        data_type: char(8)
        constraints: [{type: primary_key}]
        data_tests: [unique]
      - name: itemname
        description: The catalogue name.
        data_type: varchar(30)
        constraints: [{type: not_null}]
      - name: itembrand
        description: The maker.
        data_type: varchar(30)
        constraints: [{type: not_null}]
      - name: itemcategory
        description: The group that reports add up by.
        data_type: varchar(30)
        constraints: [{type: not_null}]
      - name: itemunitprice
        description: The list price of one unit.
        data_type: decimal(12,2)
        constraints: [{type: not_null}]

  - name: ssdivision
    description: One row per division, a group of stores.
    config:
      materialized: kept
      schema: "{{ env_var('STAR_SCHEMA', target.schema) }}"
      meta: {write: upsert, noun: division}
    columns:
      - name: divid
        description: The key.
        data_type: char(8)
        constraints: [{type: primary_key}]
        data_tests: [unique]
      - name: divname
        description: The name.
        data_type: varchar(50)
        constraints: [{type: not_null}]
      - name: divmanager
        description: Who runs it.
        data_type: varchar(30)
        constraints: [{type: not_null}]

  - name: ssstore
    description: One row per store. A store whose division is unknown waits in the rejects.
    config:
      materialized: kept
      schema: "{{ env_var('STAR_SCHEMA', target.schema) }}"
      meta: {write: upsert, noun: store}
    columns:
      - name: storeid
        description: The key.
        data_type: char(8)
        constraints: [{type: primary_key}]
        data_tests: [unique]
      - name: divid
        description: The division it belongs to.
        data_type: char(8)
        constraints: [{type: not_null}, {type: foreign_key, to: "ref('ssdivision')", to_columns: [divid]}]
        data_tests:
          - relationships:
              arguments: {to: "ref('ssdivision')", field: divid}
      - name: storemanager
        description: Who runs it.
        data_type: varchar(30)
        constraints: [{type: not_null}]
      - name: storestreet
        description: The street address.
        data_type: varchar(50)
        constraints: [{type: not_null}]
      - name: storecity
        description: The city.
        data_type: varchar(30)
        constraints: [{type: not_null}]
      - name: storestate
        description: The state or province.
        data_type: varchar(20)
        constraints: [{type: not_null}]
      - name: storezip
        description: The postal code.
        data_type: varchar(10)
        constraints: [{type: not_null}]
      - name: storenation
        description: The country.
        data_type: varchar(20)
        constraints: [{type: not_null}]

  - name: sstimedim
    description: One row per day, though an adopted table may hold a day twice or lack it.
    config:
      materialized: kept
      schema: "{{ env_var('STAR_SCHEMA', target.schema) }}"
      unique_key: [timeyear, timemonth, timeday]
      meta: {write: insert, sequence: sstimenoseq, number_by: [timeyear, timemonth, timeday]}
    columns:
      - name: timeno
        description: The key, from SSTimeNoSeq.
        data_type: integer
        constraints: [{type: primary_key}]
        data_tests: [unique]
      - name: timeday
        description: The day of the month.
        data_type: integer
        constraints: [{type: not_null}, {type: check, expression: timeday between 1 and 31}]
      - name: timemonth
        description: The month.
        data_type: integer
        constraints: [{type: not_null}, {type: check, expression: timemonth between 1 and 12}]
      - name: timequarter
        description: The quarter of the calendar year.
        data_type: integer
        constraints: [{type: not_null}, {type: check, expression: timequarter between 1 and 4}]
      - name: timeyear
        description: The calendar year.
        data_type: integer
        constraints: [{type: not_null}]
      - name: timedayofweek
        description: The weekday, where 1 is Sunday.
        data_type: integer
        constraints: [{type: not_null}, {type: check, expression: timedayofweek between 1 and 7}]
      - name: timefiscalyear
        description: The fiscal year, named for the calendar year in which it ends.
        data_type: integer
        constraints: [{type: not_null}]

  - name: dimension_rejects
    description: One row per open problem in a file of customers, items, stores or divisions. Its columns are those of sales_rejects.
