# Invented rows for trying the loader out, made by samples/make_sample.py. dbt loads seeds in the order of their
# names, which here is the order that the foreign keys need.
seeds:
  - name: sample_1_divisions
    description: The sample's divisions.
    config:
      meta: {fills: ssdivision}
  - name: sample_2_stores
    description: The sample's stores.
    config:
      column_types: {storezip: text}
      meta: {fills: ssstore}
  - name: sample_3_customers
    description: The sample's customers.
    config:
      column_types: {custzip: text}
      meta: {fills: sscustomer}
  - name: sample_4_items
    description: The sample's items.
    config:
      meta: {fills: ssitem}
  - name: sample_5_calendar
    description: The sample's days.
    config:
      meta: {fills: sstimedim}
  - name: sample_6_sales
    description: The sample's sales.
    config:
      meta: {fills: sssales}
