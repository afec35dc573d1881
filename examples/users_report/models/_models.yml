models:
  - name: shop_users
    description: One row per user of the shop.
    config:
      materialized: ledgered
      meta: {noun: user, sequence: shop_users_seq, update_on: [user_id], index_on: [user_id]}
    columns:
      - {name: user_key, data_type: integer, constraints: [{type: primary_key}]}
      - {name: user_id, data_type: integer, constraints: [{type: not_null}]}
      - {name: user_name, data_type: varchar(100)}
      - {name: email, data_type: varchar(200)}

  - name: crm_users
    description: One row per user of the CRM.
    config:
      materialized: ledgered
      meta: {noun: user, sequence: crm_users_seq, update_on: [user_id], index_on: [user_id]}
    columns:
      - {name: user_key, data_type: integer, constraints: [{type: primary_key}]}
      - {name: user_id, data_type: integer, constraints: [{type: not_null}]}
      - {name: email, data_type: varchar(200)}
      - {name: plan_name, data_type: varchar(20)}

  - name: user_plans
    description: One row per user of the shop and CRM user with that address. Where there is none, the plan is null.

exposures:
  - name: users_report
    type: analysis
    owner: {name: Accounts}
    depends_on: [ref('user_plans')]
    config:
      meta:
        export: {path: exports/users.csv, order_by: user_id}
