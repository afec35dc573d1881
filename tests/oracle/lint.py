"""Rules of Oracle 19c that neither the emulator nor SQLcl's parser, which knows 23ai, enforces."""

import re
from itertools import accumulate

import sqlglot
from sqlglot import exp

from tests.oracle.words import FUNCTIONS, RESERVED

FLAGS = re.IGNORECASE | re.DOTALL
QUOTED = re.compile(r"""'(?:[^']|'')*'|"[^"]*"|--[^\n]*|/\*.*?\*/""", FLAGS)
BLOCK = re.compile(r"\s*(declare|begin)\b", FLAGS)
HAS_A_TREE = re.compile(r"[\s(]*(select|with|insert|update|delete|merge|create\b[\w\s]*?\b(view|table))\b", FLAGS)

UNKNOWN_FUNCTION = "the function {}, which is not among Oracle's in words.py"

# Matched outside literals, quoted names and comments.
SPELLINGS = {
    r";\s*$": "a final semicolon",
    r"::": "a :: cast",
    r"%": "the % operator",
    r"\b(true|false)\b": "TRUE or FALSE",
    r"\bilike\b": "ILIKE",
    r"\blimit\s+[\d:]": "LIMIT",
    r"\bexcept\b": "EXCEPT in place of MINUS",
    r"\)\s*filter\s*\(": "a FILTER clause",
    r"\bis\s+(not\s+)?distinct\s+from\b": "IS DISTINCT FROM",
    r"\bdistinct\s+on\b|\bon\s+conflict\b|\bqualify\b": "a clause of another database",
    r"\bif\s+(not\s+)?exists\b": "IF EXISTS",
    r"\bmatched\s+and\b": "WHEN MATCHED AND in place of a trailing WHERE",
    r"(?<![\w$#])_": "a name that starts with an underscore",
    r"\w{129}": "a name over 128 characters",
    r"\bas\s+(double|float[48]|int[248]|string|datetime|timestamptz)\s*\)": "a type that Oracle lacks",
}
# These have a grammar of their own in sqlglot, and leave no position in its tree.
FOREIGN_CALLS = {name.lower() for name in sqlglot.Dialect["oracle"].parser_class.FUNCTION_PARSERS} - FUNCTIONS
SPELLINGS |= {rf"\b{name}\s*\(": UNKNOWN_FUNCTION.format(name.upper()) for name in sorted(FOREIGN_CALLS - RESERVED)}
FOREIGN_TYPES = ("text", "bigint", "tinyint", "boolean", "uuid", "json")
CONDITIONS = (exp.Predicate, exp.Connector, exp.Not, exp.RegexpLike, exp.Escape)
REGEXP_FAULT = re.compile(r"\(\?|\\b|(?<!\\)\[[^]]*\\[dws]")


def mask(sql):
    """Blank out comments and the insides of quotes, keeping every position."""

    def blank(found):
        edge = found[0][0] if found[0][0] in "'\"" else " "
        return edge + " " * (len(found[0]) - 2) + edge

    return QUOTED.sub(blank, sql)


def is_block(sql):
    return bool(BLOCK.match(mask(sql)))


def dynamic_statements(sql):
    """Yield each whole literal that a block hands to EXECUTE IMMEDIATE."""
    for found in re.finditer(r"\bexecute\s+immediate\s+'( *)'\s*(;|using\b|into\b)", mask(sql), FLAGS):
        yield sql[found.start(1) : found.end(1)].replace("''", "'")


def static_statements(block):
    for found in re.finditer(r"\b(select|with|insert|update|delete|merge)\b[^;]*", mask(block), FLAGS):
        # A cursor's query ends at the bracket that closes around it.
        depths = list(accumulate((character == "(") - (character == ")") for character in found[0]))
        yield block[found.start() :][: depths.index(-1) if -1 in depths else len(depths)]


def lint(sql):
    """Return the rules that a statement breaks."""
    if is_block(sql):
        return [fault for inner in (*static_statements(sql), *dynamic_statements(sql)) for fault in lint(inner)]
    masked = mask(sql)
    faults = [fault for pattern, fault in SPELLINGS.items() if re.search(pattern, masked, FLAGS)]
    if HAS_A_TREE.match(masked):
        # sqlglot reads neither numbered binds nor every temporary table's clause. The blanks keep positions.
        unread = r"\bon\s+commit\s+\w+\s+rows\b|:(?=\d)|\bdefault\s+null\s+on\s+conversion\s+error\b"
        for found in re.finditer(unread, masked, FLAGS):
            sql = sql[: found.start()] + " " * len(found[0]) + sql[found.end() :]
        try:
            tree = sqlglot.parse_one(sql, read="oracle")
        except sqlglot.errors.SqlglotError as error:
            return [*faults, f"text that the lint cannot read ({str(error).splitlines()[0]})"]
        if isinstance(tree, exp.Command):
            faults.append("text that the lint cannot read")
        for node in tree.walk():
            for rule in (names, queries, changes, values, conditions, sequences):
                faults.extend(rule(node, masked))
    return list(dict.fromkeys(faults))


def names(node, masked):
    if isinstance(node, exp.Identifier) and not node.quoted and node.name.lower() in RESERVED:
        pseudocolumn = node.name.lower() in ("level", "rownum", "rowid", "user", "sysdate", "uid")
        # sqlglot takes the type in `validate_conversion(x as number)` for an alias.
        is_type = isinstance(node.parent, exp.Alias) and isinstance(node.parent.parent, exp.Func)
        if not is_type and not (pseudocolumn and isinstance(node.parent, exp.Column)):
            yield f"the reserved word {node.name.upper()} as a name"
    if isinstance(node, exp.TableAlias) and node.this and not isinstance(node.parent, exp.CTE):
        if re.search(r"\bas\s*$", masked[: node.this.meta.get("start", 0)][-200:], FLAGS):
            yield "AS before a table alias"
        if node.columns:
            yield "column names after a table alias"
    if isinstance(node, exp.Func) and "start" in node.meta and not isinstance(node.parent, exp.Dot):
        call = re.match(r"(\w+)\s*\(", masked[node.meta["start"] :])
        if call and call[1].lower() not in FUNCTIONS:
            yield UNKNOWN_FUNCTION.format(call[1].upper())


def queries(node, masked):
    if isinstance(node, exp.With):
        if node.find_ancestor(exp.CTE):
            yield "WITH inside WITH"
        if node.args.get("recursive") or not isinstance(node.parent, exp.Query):
            yield "WITH RECURSIVE, or WITH before a change"
    if isinstance(node, exp.Window) and not node.args.get("order"):
        ranks = (exp.RowNumber, exp.Rank, exp.DenseRank, exp.Lag, exp.Lead, exp.Ntile)
        if isinstance(node.this, ranks):
            yield "a ranking function without ORDER BY"
    if not isinstance(node, exp.Select):
        return
    if not node.args.get("from_"):
        yield "a select without FROM"
    if len(node.expressions) > 1 and any(isinstance(item, exp.Star) for item in node.expressions):
        yield "a bare * beside other columns"
    if node.args.get("locks") and any(node.args.get(clause) for clause in ("group", "distinct", "limit")):
        yield "FOR UPDATE beside GROUP BY, DISTINCT or FETCH"
    if group := node.args.get("group"):
        used = {column.name.lower() for item in node.expressions for column in item.find_all(exp.Column)}
        aliases = {item.alias.lower() for item in node.expressions} - used
        for item in group.expressions:
            if item.is_int or (isinstance(item, exp.Column) and not item.table and item.name.lower() in aliases):
                yield "GROUP BY a position or an alias"
            if item.find(exp.Select):
                yield "a subquery in GROUP BY"


def changes(node, masked):
    if isinstance(node, exp.Values) and (len(node.expressions) > 1 or isinstance(node.parent, exp.From | exp.Join)):
        yield "VALUES as a table of rows"
    if isinstance(node, exp.Update | exp.Delete) and (node.args.get("from_") or node.args.get("using")):
        yield "UPDATE ... FROM or DELETE ... USING"
    if isinstance(node, exp.Merge):
        on = node.args.get("on")
        if not isinstance(on, exp.Paren):
            yield "a MERGE without brackets around ON"
            return
        target = ("", node.this.alias_or_name.lower())
        matched = {column.name.lower() for column in on.find_all(exp.Column) if column.table.lower() in target}
        updated = {pair.this.name.lower() for update in node.find_all(exp.Update) for pair in update.expressions}
        if matched & updated:
            yield "a MERGE that updates a column of its ON clause"


def values(node, masked):
    if isinstance(node, exp.DataType) and isinstance(node.parent, exp.Cast | exp.ColumnDef):
        # sqlglot reads CLOB and LONG as other types, so the word must be in the text too.
        for name in FOREIGN_TYPES:
            if node.is_type(name) and re.search(rf"\b{name}\b", masked, FLAGS):
                yield f"the type {name.upper()}"
        if node.is_type("varchar") and not (node.expressions and int(node.expressions[0].name) <= 4000):
            yield "VARCHAR2 without a length of at most 4000"
    if isinstance(node, exp.In) and len(node.expressions) > 1000:
        yield "an IN list of over 1000 items"
    if isinstance(node, exp.Literal) and node.is_string:
        if len(node.name.encode()) > 4000:
            yield "a literal over 4000 bytes"
        if not node.name and isinstance(node.parent, exp.EQ | exp.NEQ) and node.parent.arg_key != "expressions":
            yield "a comparison with '', which is null"
        is_pattern = type(node.parent).__name__.startswith("Regexp") and node.arg_key == "expression"
        if is_pattern and REGEXP_FAULT.search(node.name):
            yield "a regular expression that Oracle reads otherwise"
        if is_pattern and len(node.name.encode()) > 512:
            yield "a regular expression over 512 bytes"
    branches = []
    if isinstance(node, exp.Coalesce) and not node.args.get("is_nvl"):
        branches = [node.this, *node.expressions]
    if isinstance(node, exp.Case):
        branches = [*(branch.args["true"] for branch in node.args["ifs"]), node.args.get("default")]
    if len({branch.is_string for branch in branches if isinstance(branch, exp.Literal)}) > 1:
        yield "CASE or COALESCE with both text and numbers"


def wants_a_condition(node):
    parent, place = node.parent, node.arg_key
    if isinstance(parent, exp.Paren):
        return wants_a_condition(parent)
    if isinstance(parent, exp.If):
        return place == "this" and not (isinstance(parent.parent, exp.Case) and parent.parent.this)
    if isinstance(parent, exp.Escape | exp.Check | exp.CheckColumnConstraint):
        return place == "this"
    return isinstance(parent, exp.Where | exp.Having | exp.Connector | exp.Not | exp.Connect) or place == "on"


def conditions(node, masked):
    """Before 23ai a condition is never a value, nor a value a condition."""
    is_assignment = isinstance(node.parent, exp.Update) and node.arg_key == "expressions"
    if isinstance(node, exp.Paren | exp.All | exp.Any) or is_assignment:
        return
    if isinstance(node, CONDITIONS) != wants_a_condition(node):
        yield "a condition used as a value" if isinstance(node, CONDITIONS) else "a value used as a condition"


def sequences(node, masked):
    if not (isinstance(node, exp.Column) and node.name.lower() in ("nextval", "currval")):
        return
    select = node.find_ancestor(exp.Select)
    creation = node.find_ancestor(exp.Create)
    misplaced = node.find_ancestor(exp.Where, exp.AggFunc, exp.Delete) or (creation and creation.kind == "VIEW")
    if select:
        nested = select.find_ancestor(exp.Select, exp.SetOperation, exp.CTE, exp.Merge, exp.Update, exp.Values)
        misplaced = misplaced or nested or any(select.args.get(clause) for clause in ("distinct", "group", "order"))
    if misplaced:
        yield "NEXTVAL in a view, subquery or WHERE, or beside DISTINCT, GROUP BY, ORDER BY or a set operator"
