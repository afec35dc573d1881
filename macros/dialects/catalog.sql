{# What exists in some schemas, as {'schema.name': {column: {width, in_bytes}}}. Sequences and indexes have no columns. #}
{% macro read_catalog(relations) %}
    {% set schemas, names, catalog = [], [], {} %}
    {% for relation in relations %}
        {% do schemas.append(literal(relation.schema | lower)) %}
        {% do names.append(literal(relation.identifier | lower)) %}
    {% endfor %}
    {% set sql = adapter.dispatch('catalog_sql')(schemas | unique | join(', '), names | unique | join(', ')) %}
    {% for schema, name, column, width, unit in run_query(sql) %}
        {% set columns = catalog.setdefault((schema ~ '.' ~ name) | lower, {}) %}
        {% if column %}
            {% do columns.update({column | lower: {'width': (width or 0) | int, 'in_bytes': unit == 'B'}}) %}
        {% endif %}
    {% endfor %}
    {{ return(catalog) }}
{% endmacro %}

{% macro catalog_key(relation) %}{{ return((relation.schema ~ '.' ~ relation.identifier) | lower) }}{% endmacro %}


{% macro duckdb__catalog_sql(schemas, names) %}
    select schema_name, table_name, column_name, 0 as width, 'C' as unit
    from duckdb_columns()
    where database_name = current_database()
        and lower(schema_name) in ({{ schemas }}) and lower(table_name) in ({{ names }})
    union all
    select schema_name, sequence_name, null, 0, null from duckdb_sequences() where database_name = current_database()
{% endmacro %}

{% macro postgres__catalog_sql(schemas, names) %}
    select
        n.nspname, c.relname, a.attname,
        case when a.atttypid in ('bpchar'::regtype, 'varchar'::regtype) then greatest(a.atttypmod - 4, 0) end as width,
        'C' as unit
    from pg_class c
    inner join pg_namespace n on n.oid = c.relnamespace
    left join pg_attribute a on a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped
    where lower(n.nspname) in ({{ schemas }}) and c.relname in ({{ names }})
{% endmacro %}

{% macro oracle__catalog_sql(schemas, names) %}
    select owner, table_name, column_name, char_length, char_used
    from all_tab_columns
    where owner in ({{ schemas | upper }}) and table_name in ({{ names | upper }})
    union all
    select sequence_owner, sequence_name, null, null, null
    from all_sequences
    where sequence_owner in ({{ schemas | upper }}) and sequence_name in ({{ names | upper }})
    union all
    select owner, index_name, null, null, null
    from all_indexes
    where owner in ({{ schemas | upper }}) and index_name in ({{ names | upper }})
{% endmacro %}


{# DuckDB scans faster than it reads an index, and a foreign key there stops updates of the row it points to. #}
{% macro uses_indexes() %}{{ return(adapter.dispatch('uses_indexes')()) }}{% endmacro %}

{% macro default__uses_indexes() %}{{ return(true) }}{% endmacro %}
{% macro duckdb__uses_indexes() %}{{ return(false) }}{% endmacro %}


{% macro owns(table) %}{{ return(adapter.dispatch('owns')(table)) }}{% endmacro %}

{% macro default__owns(table) %}
    {{ return(one_value("select pg_has_role(relowner, 'usage') from pg_class where oid = " ~ literal(table) ~ "::regclass")) }}
{% endmacro %}

{% macro oracle__owns(table) %}{{ return(table.schema | upper == one_value('select user from dual')) }}{% endmacro %}


{# Makes hosts that meet a new warehouse at the same moment take turns. #}
{% macro begin_setup() %}{{ return(adapter.dispatch('begin_setup')()) }}{% endmacro %}

{% macro default__begin_setup() %}{% endmacro %}

{% macro oracle__begin_setup() %}{% do settle_session() %}{% endmacro %}

{% macro postgres__begin_setup() %}
    {% do begin_transaction() %}
    {% do run_sql("select pg_advisory_xact_lock(hashtext('ingest setup'))") %}
{% endmacro %}


{# Whether this is an embedded database that holds nothing yet. #}
{% macro default__is_new_embedded() %}{{ return(false) }}{% endmacro %}

{% macro duckdb__is_new_embedded() %}
    {{ return(not target.path.startswith(('md:', 'motherduck:'))
        and one_value('select count(*) from duckdb_tables() where database_name = current_database()') == 0) }}
{% endmacro %}

{% macro default__ensure_schema(schema) %}
    {% if not one_value('select count(*) from information_schema.schemata where catalog_name = current_database() and schema_name = ' ~ literal(schema)) %}
        {% do run_sql('create schema ' ~ adapter.quote(schema)) %}
    {% endif %}
{% endmacro %}

{% macro oracle__ensure_schema(schema) %}{% endmacro %}
