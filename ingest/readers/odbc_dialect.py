"""SQLAlchemy reaches only SQL Server and MySQL through pyodbc. This speaks plain SQL to any ODBC driver."""

from sqlalchemy.connectors.pyodbc import PyODBCConnector
from sqlalchemy.engine.default import DefaultDialect


class PlainOdbcDialect(PyODBCConnector, DefaultDialect):
    name = "odbc"
    default_paramstyle = "qmark"
    supports_statement_cache = False
