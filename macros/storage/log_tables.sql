{# The tables that `python -m ingest` and the loads share. docs/storage.md describes each column. #}

{% macro storage_format() %}{{ return(1) }}{% endmacro %}

{# A row_id is delivery_id times this, plus the row's position in the delivery. #}
{% macro rows_per_delivery() %}{{ return(1000000000) }}{% endmacro %}

{% macro log_table(name) %}{{ return(relation_in(target.schema, 'ingest_' ~ name) | string) }}{% endmacro %}


{% macro log_tables() %}
    {% set count = 'bigint default 0 not null' %}
    {{ return({
        'ingest_settings': {'columns': {'setting': 'varchar(200) primary key', 'setting_value': 'varchar(200)'}},
        'ingest_deliveries': {'columns': {
            'delivery_id': 'bigint primary key',
            'source_name': 'varchar(200) not null',
            'file_path': 'varchar(1000) not null',
            'file_name': 'varchar(300) not null',
            'content_hash': 'varchar(64)',
            'file_stamp': 'varchar(30)',
            'offered_to': 'varchar(16)',
            'mends_id': 'bigint',
            'staged_at': 'timestamp not null',
            'request': 'varchar(10)',
            'state': 'varchar(10) not null',
            'hold_reason': 'varchar(20)',
            'earlier_id': 'bigint',
            'successor_id': 'bigint',
            'target_name': 'varchar(200)',
            'changed_at': 'timestamp',
            'changed_by': 'varchar(40)',
            'numbered_after': 'bigint',
            'pruned_at': 'timestamp',
            'rows_read': count,
            'rows_loaded': count,
            'rows_updated': count,
            'rows_unchanged': count,
            'rows_rejected': count,
            'rows_held': count,
            'rows_removed': count,
            'rows_lacking': count,
        }},
        'ingest_rejects': {
            'columns': {
                'row_id': 'bigint not null',
                'delivery_id': 'bigint not null',
                'sheet_name': 'varchar(300)',
                'source_row': 'bigint',
                'column_name': 'varchar(300)',
                'raw_value': 'varchar(1000)',
                'reason': 'varchar(50) not null',
                'message': 'varchar(1000) not null',
                'known_in': 'varchar(400)',
                'closed_by': 'bigint',
            },
            'indexes': ['delivery_id', 'closed_by, row_id'],
        },
        'ingest_former_paths': {'columns': {'delivery_id': 'bigint not null', 'file_path': 'varchar(1000) not null'}},
        'ingest_bookmarks': {
            'columns': {'delivery_id': 'bigint not null', 'cursor_value': 'varchar(1000)', 'row_hash': 'varchar(64)'},
            'indexes': ['delivery_id'],
        },
        'ingest_runs': {'columns': {
            'started_at': 'timestamp not null',
            'exit_status': 'integer not null',
            'timings': 'varchar(1000)',
            'files': count,
            'rows_loaded': count,
            'rows_rejected': count,
        }},
    }) }}
{% endmacro %}


{% macro raw_table_shape(source) %}
    {% set columns = {
        'row_id': 'bigint not null', 'delivery_id': 'bigint not null', 'sheet_name': 'varchar(300)', 'source_row': 'bigint', 'row_problem': 'text'
    } %}
    {% for column in source.columns %}{% do columns.update({column.name ~ '_text': 'text'}) %}{% endfor %}
    {{ return({'columns': columns, 'indexes': ['row_id']}) }}
{% endmacro %}


{% macro ledger_indexes() %}{{ return(['fact_key', 'delivery_id']) }}{% endmacro %}

{% macro index_names(table, indexes) %}
    {{ return(for_each(table.identifier ~ '_ix{0}', range(1, indexes | length + 1) | map('string')).split(', ')) }}
{% endmacro %}

{% macro ledger_shapes(load) %}
    {% set old_values = {} %}
    {% for name in load.fields %}{% do old_values.update({name: load.columns[name].type}) %}{% endfor %}
    {% set entry = {'fact_key': 'bigint not null', 'delivery_id': 'bigint not null', 'action': 'varchar(10) not null'} %}
    {{ return({
        load.ledger.identifier: {
            'columns': dict(entry, row_id='bigint not null', sheet_name='varchar(300)', source_row='bigint'),
            'indexes': ledger_indexes(),
        },
        load.history.identifier: {'columns': dict(entry, changed_at='timestamp not null', **old_values), 'indexes': ['delivery_id']},
    }) }}
{% endmacro %}


{% macro has_setting(name) %}
    {{ return('exists (select 1 from ' ~ log_table('settings') ~ ' where setting = ' ~ literal(name) ~ ')') }}
{% endmacro %}

{% macro add_setting(name, value='yes') %}
    {% call statement() %}
        insert into {{ log_table('settings') }} (setting, setting_value)
        select {{ literal(name) }}, {{ literal(value) }}{{ from_nothing() }} where not {{ has_setting(name) }}
    {% endcall %}
{% endmacro %}


{# For source freshness. #}
{% macro last_staged_at(source_name) %}
    select coalesce(max(staged_at), timestamp '1970-01-01 00:00:00')
    from {{ log_table('deliveries') }}
    where source_name = {{ literal(source_name) }}
{% endmacro %}
