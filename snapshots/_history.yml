snapshots:
  - name: customer_history
    description: One row per version of a customer. dbt_scd_id is the version's key; the lookup_as_of macro finds it for a date.
    relation: ref('sscustomer')
    config:
      unique_key: custid
      strategy: check
      # Listed, because `all` makes dbt-oracle write SQL that Oracle 19c refuses.
      check_cols: [custname, custphone, custstreet, custcity, custstate, custzip, custnation]

  - name: item_history
    description: One row per version of an item, as for customer_history.
    relation: ref('ssitem')
    config:
      unique_key: itemid
      strategy: check
      check_cols: [itemname, itembrand, itemcategory, itemunitprice]
