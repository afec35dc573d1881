{# What the project's YAML declares, read from dbt's graph. While dbt parses, the graph is empty. #}

{% macro ingest_sources() %}
    {% set sources = [] %}
    {% for node in graph.get('sources', {}).values() if 'ingest' in node.source_meta or 'ingest' in node.config.meta %}
        {% set columns = [] %}
        {% for column in node.columns.values() %}
            {% set name = column.name[:-5] %}
            {% do columns.append(dict({'name': name, 'header': name}, **(column.config.meta.get('ingest') or {}))) %}
        {% endfor %}
        {% set source = dict(node.source_meta.get('ingest') or {}, **(node.config.meta.get('ingest') or {})) %}
        {% do source.update(id=node.unique_id, name=node.source_name ~ '.' ~ node.name, raw_table=node.identifier, columns=columns) %}
        {% do sources.append(source) %}
    {% endfor %}
    {{ return(sources) }}
{% endmacro %}


{% macro source_settings(raw_table) %}
    {% if not execute %}{{ return({'columns': []}) }}{% endif %}
    {{ return(ingest_sources() | selectattr('raw_table', 'eq', raw_table.identifier) | first) }}
{% endmacro %}


{# The models that write to a lasting table. #}
{% macro loading_models() %}
    {{ return(graph.nodes.values() | selectattr('config.materialized', 'in', ['ledgered', 'kept']) | list) }}
{% endmacro %}


{# The ids of the sources whose rows reach a model without first landing in another lasting table. #}
{% macro feeding_sources(node) %}
    {% set ids = [] %}
    {% for id in node.depends_on.nodes %}
        {% if id in graph.sources %}
            {% do ids.append(id) %}
        {% elif graph.nodes[id].config.materialized not in ['ledgered', 'kept'] %}
            {% do ids.extend(feeding_sources(graph.nodes[id])) %}
        {% endif %}
    {% endfor %}
    {{ return(ids) }}
{% endmacro %}


{% macro model_named(name) %}
    {{ return(graph.nodes.values() | selectattr('resource_type', 'eq', 'model') | selectattr('name', 'eq', name) | first) }}
{% endmacro %}


{# Everything about one loading model: its tables, its key and its other columns. #}
{% macro describe_load(node) %}
    {% set meta, name, columns, keys = node.config.meta, node.alias | lower, {}, [] %}
    {% for column in node.columns.values() if column.data_type %}
        {% set constraints = column.constraints | map(attribute='type') | list %}
        {% if 'primary_key' in constraints %}{% do keys.append(column.name | lower) %}{% endif %}
        {% do columns.update({column.name | lower: {
            'type': column.data_type | lower,
            'constraints': column.constraints,
            'nullable': 'not_null' not in constraints and 'primary_key' not in constraints,
        }}) %}
    {% endfor %}
    {% set number = keys[0] if meta.get('sequence') and keys else none %}
    {% if node.config.materialized == 'ledgered' and not number %}
        {% do exceptions.raise_compiler_error(
            node.name ~ ' is ledgered, so its YAML needs config.meta.sequence, a data_type for each column, and a primary_key.'
        ) %}
    {% endif %}
    {{ return({
        'name': name,
        'meta': meta,
        'is_ledgered': node.config.materialized == 'ledgered',
        'table': relation_in(node.schema, name),
        'ledger': relation_in(target.schema, name ~ '_ledger'),
        'history': relation_in(target.schema, name ~ '_history'),
        'repeat_index': relation_in(node.schema, name ~ '_repeats_ix'),
        'sequence': relation_in(node.schema, meta.sequence | lower) if number else none,
        'columns': columns,
        'primary_key': keys,
        'number': number,
        'fields': columns | reject('eq', number) | list,
    }) }}
{% endmacro %}


{% macro relation_in(schema, name) %}
    {{ return(api.Relation.create(database=target.database, schema=schema, identifier=name, type='table')) }}
{% endmacro %}
