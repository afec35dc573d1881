sources:
  - name: accounts
    schema: "{{ target.schema }}"
    config:
      meta:
        # Each run reads the whole table, so a user who has gone from it goes from the copy too.
        ingest: {table: users, redelivery: replace}
    tables:
      - name: shop
        identifier: raw_shop_users
        description: One row per user of the shop, from MySQL.
        config:
          meta:
            ingest:
              url: "{{ env_var('SHOP_URL', 'sqlite:///data/shop.sqlite') }}"
        columns:
          - name: user_id_text
            config: {meta: {ingest: {header: id, type: integer}}}
          - name: user_name_text
            config: {meta: {ingest: {header: name}}}
          - name: email_text
            config: {meta: {ingest: {required: false}}}

      - name: crm
        identifier: raw_crm_users
        description: One row per user of the CRM, from PostgreSQL.
        config:
          meta:
            ingest:
              url: "{{ env_var('CRM_URL', 'sqlite:///data/crm.sqlite') }}"
        columns:
          - name: user_id_text
            config: {meta: {ingest: {header: id, type: integer}}}
          - name: email_text
            config: {meta: {ingest: {required: false}}}
          - name: plan_name_text
            config: {meta: {ingest: {header: plan}}}
