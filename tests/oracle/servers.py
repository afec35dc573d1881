"""Empty Oracle schemas for tests: on the emulator, or on a real server that the developer has offered."""

import json
import os
import sys
from pathlib import Path

import oracledb

from tests.support.servers import Server, unavailable


def connect(variables):
    """Log in with the DBT_ORACLE_* variables, read as profiles.yml reads them."""
    setting = {name.removeprefix("DBT_ORACLE_").lower(): value for name, value in variables.items() if value}
    address = "{protocol}://{host}:{port}/{service}"
    if "connect_string" in setting:
        dsn = setting["connect_string"]
    elif "host" in setting:
        dsn = address.format(**{"protocol": "tcp", "port": 1521} | setting)
    else:
        dsn = setting["tns_name"]
    return oracledb.connect(user=setting["user"], password=setting["password"], dsn=dsn)


class Emulator(Server):
    """emulator.py in a process of its own. Each schema is a new user's, and all stay usable."""

    drops_root = False
    is_real = False

    def __init__(self, postgres_server):
        super().__init__()
        self.postgres = postgres_server

    def install(self):
        if not self.postgres.execute("select 1 from pg_available_extensions where name = 'orafce'"):
            unavailable("PostgreSQL's orafce extension is not installed.")
        self.postgres.execute("create database mirror", "alter database mirror set jit = off")
        (self.folder / "sent.jsonl").touch()

    def command(self):
        backend = self.postgres
        conninfo = f"host={backend.host} port={backend.port} user={backend.user} password={backend.password}"
        script = Path(__file__).with_name("emulator.py")
        return [sys.executable, script, str(self.port), f"{conninfo} dbname=mirror", self.password]

    def ping(self):
        try:
            connect(self.login("SCRATCH_0")).close()
        except oracledb.Error as error:
            raise ConnectionError(error) from error

    def login(self, user):
        return {
            "DBT_TARGET": "oracle",
            "DBT_ORACLE_USER": user,
            "DBT_ORACLE_PASSWORD": self.password,
            "DBT_ORACLE_SCHEMA": user,
            "DBT_ORACLE_CONNECT_STRING": "",
            "DBT_ORACLE_TNS_NAME": "",
            "DBT_ORACLE_PROTOCOL": "tcp",
            "DBT_ORACLE_HOST": self.host,
            "DBT_ORACLE_PORT": str(self.port),
            "DBT_ORACLE_SERVICE": "FREEPDB1",
            "DBT_ORACLE_DATABASE": "MIRROR",
        }

    def new_database(self):
        """Return the variables of a new user with an empty schema."""
        variables = self.login(f"SCRATCH_{next(self.numbers)}")
        connect(variables).close()  # The first login makes the schema.
        return variables

    def discard(self, variables):
        """The emulator's dictionary views read every schema, so old ones would slow each later test."""
        self.postgres.execute(
            f"set lock_timeout = '5s'; drop schema {variables['DBT_ORACLE_USER']} cascade", database="mirror"
        )

    def statements(self, variables):
        """Return what that user has sent, in order. An array of rows counts as one statement."""
        entries = map(json.loads, (self.folder / "sent.jsonl").read_text().splitlines())
        return [sql for user, sql in entries if user == variables["DBT_ORACLE_USER"]]


class ScratchSchema:
    """The login's own schema on a real server. There is only one, so each use ends the one before."""

    is_real = True

    def __init__(self, variables):
        self.variables = variables

    @classmethod
    def from_environment(cls):
        variables = {name: value for name, value in os.environ.items() if name.startswith("DBT_ORACLE_")}
        return cls(variables | {"DBT_TARGET": "oracle"})

    def __enter__(self):
        user = self.variables.get("DBT_ORACLE_USER", "")
        if not user or self.variables.get("DBT_ORACLE_SCHEMA", user).upper() != user.upper():
            raise RuntimeError("Set DBT_ORACLE_USER to a scratch user, and leave DBT_ORACLE_SCHEMA unset.")
        with connect(self.variables) as connection:
            if found := self.objects(connection):
                raise RuntimeError(
                    f"The schema {user} is not empty (it holds {found[0][1]}), and the tests drop all that they find. "
                    "Set DBT_ORACLE_USER to a user made for them."
                )
        return self

    def __exit__(self, *_):
        self.empty()

    @staticmethod
    def objects(connection):
        # Dropped tables linger in the recycle bin under names like these.
        query = "select object_type, object_name from user_objects where object_name not like 'BIN$%'"
        return connection.cursor().execute(query).fetchall()

    def empty(self):
        endings = {"VIEW": "", "TABLE": " cascade constraints purge", "SEQUENCE": ""}
        with connect(self.variables) as connection:
            for kind, ending in endings.items():
                for name in [name for found, name in self.objects(connection) if found == kind]:
                    connection.cursor().execute(f'drop {kind} "{name}"{ending}')

    def new_database(self):
        self.empty()
        return dict(self.variables)

    def statements(self, variables):
        """A real server has judged each statement itself, so none is left to check."""
        return []
