"""The Store Sales star in plain DDL, as a warehouse has it before this project arrives."""

# Parents come before the tables that refer to them. The first column is the primary key.
TABLES = {
    "ssdivision": ["divid char(8)", "divname varchar(50)", "divmanager varchar(30)"],
    "ssstore": [
        "storeid char(8)",
        "divid char(8)",
        "storemanager varchar(30)",
        "storestreet varchar(50)",
        "storecity varchar(30)",
        "storestate varchar(20)",
        "storezip varchar(10)",
        "storenation varchar(20)",
    ],
    "sscustomer": [
        "custid char(8)",
        "custname varchar(30)",
        "custphone varchar(15)",
        "custstreet varchar(50)",
        "custcity varchar(30)",
        "custstate varchar(20)",
        "custzip varchar(10)",
        "custnation varchar(20)",
    ],
    "ssitem": [
        "itemid char(8)",
        "itemname varchar(30)",
        "itembrand varchar(30)",
        "itemcategory varchar(30)",
        "itemunitprice decimal(12,2)",
    ],
    "sstimedim": [
        "timeno integer",
        "timeday integer",
        "timemonth integer",
        "timequarter integer",
        "timeyear integer",
        "timedayofweek integer",
        "timefiscalyear integer",
    ],
    "sssales": [
        "salesno integer",
        "salesunits integer",
        "salesdollar decimal(12,2)",
        "salescost decimal(12,2)",
        "custid char(8)",
        "itemid char(8)",
        "storeid char(8)",
        "timeno integer",
    ],
}
FOREIGN_KEYS = {
    "ssstore": {"divid": "ssdivision"},
    "sssales": {"custid": "sscustomer", "itemid": "ssitem", "storeid": "ssstore", "timeno": "sstimedim"},
}
UPPER_LIMITS = {"sstimedim": {"timeday": 31, "timemonth": 12, "timequarter": 4, "timedayofweek": 7}}


def columns(table: str) -> list[str]:
    return [definition.split()[0] for definition in TABLES[table]]


def star_ddl(database: str, next_sale: int = 1, next_day: int = 1, *, foreign_keys: bool = True) -> list[str]:
    """Return the statements that make the six tables and two sequences on duckdb, postgres or oracle."""
    varchar = {"duckdb": "varchar(", "postgres": "varchar(", "oracle": "varchar2("}[database]
    statements = []
    for table, definitions in TABLES.items():
        parts = [f"{definition.replace('varchar(', varchar)} not null" for definition in definitions]
        parts.append(f"constraint {table}_pk primary key ({columns(table)[0]})")
        for column, parent in FOREIGN_KEYS.get(table, {}).items() if foreign_keys else ():
            parts.append(f"constraint {table}_{column}_fk foreign key ({column}) references {parent} ({column})")
        for column, limit in UPPER_LIMITS.get(table, {}).items():
            parts.append(f"constraint {column}_range check ({column} between 1 and {limit})")
        statements.append(f"create table {table} ({', '.join(parts)})")
    statements.append(f"create sequence sssalesnoseq start with {next_sale}")
    statements.append(f"create sequence sstimenoseq start with {next_day}")
    return statements
