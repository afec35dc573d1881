"""Mails how a run ended. docs/jobs.md lists the INGEST_SMTP_* variables."""

from __future__ import annotations

import os
import smtplib
import socket
import ssl
from collections.abc import Callable, Sequence
from email.errors import MessageError
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from typing import TYPE_CHECKING

from ingest.console import printable, warn
from ingest.errors import IngestError, WrongCallError, outcome
from ingest.sources import from_environment

if TYPE_CHECKING:
    from ingest.summary import Summary

PORTS = {"starttls": "587", "tls": "465", "none": "25"}
TIMEOUT_SECONDS = 30


class Mailer:
    """Made before the run, so that a wrong setting shows at once and not on the night that something fails."""

    def __init__(self, recipients: Sequence[str], project_name: str) -> None:
        self.project_name = project_name
        self.recipients = [_address(address) for listed in recipients for address in listed.split(",")]
        self.host = _required("HOST")
        self.user, self.password = _setting("USER"), _setting("PASSWORD")
        self.sender = _address(self.user if "@" in self.user and not _setting("FROM") else _required("FROM"))
        self.security = _setting("SECURITY").lower() or "starttls"
        if self.security not in PORTS:
            raise WrongCallError(f"INGEST_SMTP_SECURITY is {self.security}. Use one of: {', '.join(PORTS)}.")
        if self.user and self.security == "none":
            raise WrongCallError("The mail password would travel unencrypted. Set INGEST_SMTP_SECURITY to starttls.")
        if not (self.user + self.password).isascii():
            raise WrongCallError("INGEST_SMTP_USER and INGEST_SMTP_PASSWORD must be ASCII. Use an app password.")
        self.port = _setting("PORT") or PORTS[self.security]
        if not self.port.isdecimal() or int(self.port) > 65535:
            raise WrongCallError(f"INGEST_SMTP_PORT is {self.port}. Set it to a port's number.")
        try:
            self.tls = ssl.create_default_context(cafile=_setting("CA_FILE") or None)
        except OSError as error:
            raise WrongCallError(f"Can't read INGEST_SMTP_CA_FILE: {error}. Give it a PEM file.") from None

    def watch(self, run: Callable[[], Summary], always: bool) -> int:
        """Return the run's exit status, or 1 for a good run whose mail was not sent."""
        try:
            summary = run()
        except Exception as error:
            # Only our own messages are known to hold no password.
            is_ours = isinstance(error, IngestError | OSError)
            text = str(error) if is_ours else f"The run stopped with a {type(error).__name__}. See its output."
            self._is_sent(getattr(error, "exit_status", getattr(error, "exit_code", 1)), text)
            raise
        if not summary.exit_status and not always:
            return 0
        is_sent = self._is_sent(summary.exit_status, summary_text(summary))
        return summary.exit_status or int(not is_sent)

    def _is_sent(self, status: int, text: str) -> bool:
        try:
            self.send(status, text)
        except IngestError as error:
            warn(str(error), "red")
            return False
        return True

    def send(self, status: int, text: str) -> None:
        message, machine = EmailMessage(), socket.gethostname()
        message["Subject"] = " ".join(printable(f"ingest run {outcome(status)}: {self.project_name}").split())
        message["From"], message["To"] = self.sender, self.recipients
        message["Date"], message["Message-ID"] = formatdate(localtime=True), make_msgid(domain=self.sender.domain)
        message["Auto-Submitted"] = "auto-generated"
        body = printable(f"{text}\n\nExit status {status}, on {machine}.").encode(errors="replace").decode()
        message.set_content(body, cte="quoted-printable")
        try:
            with self._connect(machine) as server:
                if self.security == "starttls":
                    server.starttls(context=self.tls)
                if self.user:
                    server.login(self.user, self.password)
                if refused := server.send_message(message):
                    raise IngestError(f"The mail server refused {', '.join(refused)}. Check --mail-to.")
        except (OSError, ValueError) as error:
            cause = str(error).replace(self.password, "***") if self.password else str(error)
            is_untrusted = isinstance(error, ssl.SSLCertVerificationError)
            advice = "Name a private authority in INGEST_SMTP_CA_FILE." if is_untrusted else "Check INGEST_SMTP_*."
            raise IngestError(f"The mail was not sent through {self.host}:{self.port}: {cause}\n{advice}") from None

    def _connect(self, machine: str) -> smtplib.SMTP:
        if self.security == "tls":
            return smtplib.SMTP_SSL(self.host, int(self.port), machine, timeout=TIMEOUT_SECONDS, context=self.tls)
        return smtplib.SMTP(self.host, int(self.port), machine, TIMEOUT_SECONDS)


def summary_text(summary: Summary) -> str:
    """A line for each file, since a table needs a font that mail may not have."""
    headers, rows = summary.table()
    lines = []
    for _, file, state, *counts, why in rows:
        told = ", ".join(f"{count:,} {name.lower()}" for name, count in zip(headers[3:-1], counts, strict=True))
        lines.append(f"{file} ({state}): {told}" + (f" ({why})" if why else ""))
    return "\n".join([*lines, "", *summary.remarks()]).strip()


def _setting(name: str) -> str:
    return os.environ.get(f"INGEST_SMTP_{name}", "")


def _required(name: str) -> str:
    return from_environment(f"INGEST_SMTP_{name}")


def _address(text: str) -> Address:
    try:
        return Address(addr_spec=text.strip())
    except (ValueError, IndexError, MessageError):
        raise WrongCallError(f"{text!r} is no mail address. Write it as name@example.org.") from None
