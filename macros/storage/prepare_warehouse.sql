{# Creates the tables and sequences that are absent and adopts the rest. It runs before every dbt command. #}
{% macro prepare_warehouse() %}
    {% if not execute %}{{ return('') }}{% endif %}
    {% for setting in ['autocommit', 'disable_transactions'] if target.get(setting) %}
        {% do exceptions.raise_compiler_error('A load must be one transaction. Remove ' ~ setting ~ ' from profiles.yml.') %}
    {% endfor %}
    {% set shapes, loads, wanted = log_tables(), [], [relation_in(target.schema, 'ingest_delivery_seq')] %}
    {% for source in ingest_sources() %}{% do shapes.update({source.raw_table | lower: raw_table_shape(source)}) %}{% endfor %}
    {% for node in loading_models() %}
        {% set load = describe_load(node) %}
        {% if load.columns %}
            {% do loads.append(load) %}
            {% do wanted.extend([load.table, load.sequence] | select) %}
        {% endif %}
        {% if load.is_ledgered %}{% do shapes.update(ledger_shapes(load)) %}{% endif %}
    {% endfor %}
    {% for name in shapes %}{% do wanted.append(relation_in(target.schema, name)) %}{% endfor %}

    {% set catalog = read_catalog(wanted) %}
    {% set has_log = (target.schema ~ '.ingest_settings') | lower in catalog %}
    {% set stored = one_value('select max(setting_value) from ' ~ log_table('settings') ~ " where setting = 'format'") if has_log else none %}
    {% if (stored or 0) | int > storage_format() %}
        {% do exceptions.raise_compiler_error(
            'This warehouse is stored in format ' ~ stored ~ ', and this project knows formats up to ' ~ storage_format()
            ~ '. Nothing was changed. Upgrade the loader and its macros, then run again.'
        ) %}
    {% endif %}

    {% set gaps = [] if stored else ['format'] %}
    {% for relation in wanted %}
        {% set present = catalog.get(catalog_key(relation)) %}
        {% if present is none or shapes.get(relation.identifier, {}).get('columns', []) | reject('in', present) | list %}
            {% do gaps.append(relation) %}
        {% endif %}
    {% endfor %}
    {% if gaps %}{% do fill_gaps(shapes, loads, wanted) %}{% endif %}
    {% if has_log or gaps %}{% do adapter.commit() %}{% endif %}
    {{ return('') }}
{% endmacro %}


{% macro fill_gaps(shapes, loads, wanted) %}
    {% do begin_setup() %}
    {% set is_new_embedded = adapter.dispatch('is_new_embedded')() %}
    {% for schema in wanted | map(attribute='schema') | unique %}{% do adapter.dispatch('ensure_schema')(schema) %}{% endfor %}
    {% set catalog = read_catalog(wanted) %}

    {% for name, shape in shapes.items() %}{% do create_or_extend(relation_in(target.schema, name), shape, catalog) %}{% endfor %}
    {% if catalog_key(wanted[0]) not in catalog %}{% do run_sql(create_sequence_sql(wanted[0], 1)) %}{% endif %}
    {% for load in loads %}{% do create_star_table(load, catalog) %}{% endfor %}

    {#- The rows 'load' and 'run' are there to be locked. -#}
    {% for lock in ['load', 'run'] %}{% do add_setting(lock) %}{% endfor %}
    {% if is_new_embedded %}{% do add_setting('sample', 'wanted') %}{% endif %}
    {% do add_setting('format', storage_format()) %}
{% endmacro %}

{# One of our own tables. A column declared later is added, and none is ever dropped. #}
{% macro create_or_extend(table, shape, catalog) %}
    {% set present, definitions = catalog.get(catalog_key(table)), [] %}
    {% for name, definition in shape.columns.items() if name not in (present or []) %}
        {% set type, rest = modules.re.match('(.+?)((?: default| not| primary).*|$)', definition).groups() %}
        {% do definitions.append(name ~ ' ' ~ sql_type(type) ~ rest) %}
    {% endfor %}
    {% if present is none %}
        {% do run_sql('create table ' ~ table ~ ' (' ~ definitions | join(', ') ~ ')') %}
        {% do adapter.cache_added(table) %}
        {% for columns in shape.get('indexes', []) if uses_indexes() %}
            {% do run_sql('create index ' ~ index_names(table, shape.indexes)[loop.index0] ~ ' on ' ~ table ~ ' (' ~ columns ~ ')') %}
        {% endfor %}
    {% else %}
        {% for definition in definitions %}{% do run_sql('alter table ' ~ table ~ ' add ' ~ definition) %}{% endfor %}
    {% endif %}
{% endmacro %}


{# A table of the star, from the columns and constraints in its model's YAML, after the tables it points to. #}
{% macro create_star_table(load, catalog) %}
    {% if catalog_key(load.table) not in catalog %}
        {% do catalog.update({catalog_key(load.table): {}}) %}
        {% set definitions = [] %}
        {% for name, column in load.columns.items() %}
            {% set parts = [name, sql_type(column.type), '' if column.nullable else 'not null'] %}
            {% for constraint in column.constraints %}
                {% if constraint.type == 'check' %}
                    {% do parts.append('check (' ~ constraint.expression ~ ')') %}
                {% elif constraint.type == 'unique' %}
                    {% do parts.append('unique') %}
                {% elif constraint.type == 'foreign_key' and uses_indexes() %}
                    {% set parent = describe_load(model_named(modules.re.findall('\\w+', constraint.to)[-1])) %}
                    {% do create_star_table(parent, catalog) %}
                    {% do parts.append('references ' ~ parent.table.include(database=false) ~ ' (' ~ constraint.to_columns | join(', ') ~ ')') %}
                {% endif %}
            {% endfor %}
            {% do definitions.append(parts | join(' ')) %}
        {% endfor %}
        {% if load.primary_key %}{% do definitions.append('primary key (' ~ load.primary_key | join(', ') ~ ')') %}{% endif %}
        {#- Noted first: on Oracle the DDL commits, and a kill after it would lose the note. -#}
        {% do add_setting('created ' ~ load.name) %}
        {% do run_sql('create table ' ~ load.table ~ ' (' ~ definitions | join(', ') ~ ')') %}
        {% do adapter.cache_added(load.table) %}
    {% endif %}

    {% if load.sequence and catalog_key(load.sequence) not in catalog %}
        {% do catalog.update({catalog_key(load.sequence): {}}) %}
        {% do run_sql(create_sequence_sql(load.sequence, highest_number(load.table, load.number) + 1)) %}
    {% endif %}

    {#- Without this index, looking for repeats reads the whole fact table. -#}
    {% if load.is_ledgered and uses_indexes() and not read_catalog([load.repeat_index]) and owns(load.table) %}
        {% do attempt_ddl('create index ' ~ load.repeat_index.identifier ~ ' on ' ~ load.table
            ~ ' (' ~ repeat_columns(load) | join(', ') ~ ')') %}
    {% endif %}
{% endmacro %}

{% macro repeat_columns(load) %}{{ return(load.meta.get('index_on', load.fields[:3])) }}{% endmacro %}
