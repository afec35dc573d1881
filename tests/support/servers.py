"""Real database servers for tests and benchmarks, each in a folder of its own on a free loopback port."""

# mypy: allow-untyped-defs

import getpass
import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import psycopg2
import pymysql
import pytest

HOST = "127.0.0.1"
PASSWORD = "loopback-only-7Qx"


def unavailable(reason):
    """Skip the test, except in CI, where a skip would hide that nothing ran."""
    if os.environ.get("CI", "").lower() == "true":
        pytest.fail(f"{reason} CI must not skip this test.", pytrace=False)
    pytest.skip(reason)


def require(program):
    """Return the path of a program, looking also where Debian keeps its servers."""
    postgres = sorted(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: -float(path.parent.name))
    folders = [os.environ.get("PATH", ""), "/usr/sbin", *map(str, postgres)]
    return shutil.which(program, path=os.pathsep.join(folders)) or unavailable(f"{program} is not installed.")


def free_port():
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return probe.getsockname()[1]


class Server:
    """A child process that lives as long as a `with` block. Subclasses give `command` and `ping`."""

    stop_signal = signal.SIGKILL
    drops_root = True

    def __init__(self):
        self.host = HOST
        self.password = PASSWORD
        self.process = None
        self.numbers = itertools.count(1)
        # Database servers refuse to run as root.
        self.owner = "nobody" if self.drops_root and os.geteuid() == 0 else None

    def __enter__(self):
        # Not pytest's tmp_path, which only its owner may enter.
        self.folder = Path(tempfile.mkdtemp(prefix=f"{type(self).__name__.lower()}-"))
        try:
            if self.owner:
                shutil.chown(self.folder, self.owner)
            self.install()
            self.port = free_port()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def install(self):
        """Prepare the folder before the first start."""

    def spawn(self, command):
        # A developer's own PG* settings must not steer the server.
        env = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
        with (self.folder / "server.log").open("ab") as log:
            return subprocess.Popen(
                command, cwd=self.folder, env=env, user=self.owner, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def run(self, command):
        if self.spawn(command).wait() != 0:
            raise RuntimeError(f"{command[0]} failed:\n{self.log()}")

    def log(self):
        return (self.folder / "server.log").read_text(errors="replace")

    def start(self):
        self.process = self.spawn(self.command())
        deadline = time.monotonic() + 120
        while True:
            try:
                return self.ping()
            except (OSError, psycopg2.OperationalError, pymysql.OperationalError) as error:
                if self.process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{type(self).__name__} did not start:\n{self.log()}") from error
                time.sleep(0.05)

    def stop(self):
        """Stop at once, as in a crash: open transactions are lost."""
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()
            self.process = None

    def restart(self):
        """Stop at once and start again on the same port, with the same data."""
        self.stop()
        self.start()


class PostgresServer(Server):
    """With `fsync=True`, every setting that bears on speed is PostgreSQL's default."""

    stop_signal = signal.SIGQUIT  # PostgreSQL's immediate shutdown
    user = "postgres"

    def __init__(self, fsync=False):
        super().__init__()
        self.fsync = fsync

    def install(self):
        (self.folder / "password").write_text(self.password)
        (self.folder / "password").chmod(0o644)
        options = "--pgdata=data --encoding=UTF8 --locale=C.UTF-8 --auth=scram-sha-256 --pwfile=password --no-sync"
        self.run([require("initdb"), f"--username={self.user}", *options.split()])

    def command(self):
        options = f"-D data -h {self.host} -p {self.port} --unix_socket_directories= --fsync={self.fsync}"
        return [require("postgres"), *options.split()]

    def ping(self):
        self.connect().close()

    def connect(self, database="postgres"):
        """Return a psycopg2 connection that commits each statement."""
        connection = psycopg2.connect(
            host=self.host, port=self.port, user=self.user, password=self.password, dbname=database
        )
        connection.autocommit = True
        return connection

    def execute(self, *statements, database="postgres"):
        """Run the statements and return the last one's rows."""
        connection = self.connect(database)
        try:
            cursor = connection.cursor()
            for statement in statements:
                cursor.execute(statement)
            return cursor.fetchall() if cursor.description else []
        finally:
            connection.close()

    def new_database(self, template="template1"):
        """Make a database, empty or a copy of another, and return the variables that profiles.yml reads."""
        name = f"warehouse_{next(self.numbers)}"
        self.execute(f"create database {name} template {template}")
        return {
            "DBT_TARGET": "postgres",
            "PGHOST": self.host,
            "PGPORT": str(self.port),
            "PGUSER": self.user,
            "PGPASSWORD": self.password,
            "PGDATABASE": name,
        }


class MariaDBServer(Server):
    user = "tester"

    def options(self):
        return [
            "--no-defaults",
            f"--datadir={self.folder / 'data'}",
            "--innodb-log-file-size=8M",
            "--innodb-flush-log-at-trx-commit=2",
        ]

    def install(self):
        require("mariadbd")
        socket_user = f"--auth-root-socket-user={self.owner or getpass.getuser()}"
        self.run([require("mariadb-install-db"), *self.options(), "--skip-test-db", socket_user])
        account = f"'{self.user}'@'{self.host}'"
        grant = f"grant all on *.* to {account} identified by '{self.password}' with grant option;\n"
        (self.folder / "account.sql").write_text(grant)
        (self.folder / "account.sql").chmod(0o644)

    def command(self):
        return [
            require("mariadbd"),
            *self.options(),
            f"--bind-address={self.host}",
            f"--port={self.port}",
            f"--socket={self.folder / 'socket'}",
            f"--init-file={self.folder / 'account.sql'}",
            "--character-set-server=utf8mb4",
            "--skip-name-resolve",
        ]

    def ping(self):
        self.connect().close()

    def connect(self, database=None):
        """Return a PyMySQL connection that commits each statement."""
        return pymysql.connect(
            host=self.host, port=self.port, user=self.user, password=self.password, database=database, autocommit=True
        )

    def new_database(self):
        """Make an empty database and return the arguments of `sqlalchemy.URL.create`."""
        name = f"source_{next(self.numbers)}"
        with self.connect() as connection:
            connection.cursor().execute(f"create database {name}")
        return {
            "drivername": "mysql+pymysql",
            "username": self.user,
            "password": self.password,
            "host": self.host,
            "port": self.port,
            "database": name,
        }
