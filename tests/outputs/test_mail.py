import ipaddress
import os
import ssl
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from ingest.errors import IngestError, WrongCallError
from ingest.outputs.mail import Mailer
from tests.support.servers import HOST, free_port
from tests.support.site import sale

PASSWORD = "mail-s3cret"
OPS = "ops@example.org"


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    """One file with a self-signed certificate for loopback and its key."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=test")
    made = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(days=1), now + timedelta(days=1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(HOST))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, path = serialization.Encoding.PEM, tmp_path_factory.mktemp("tls") / "server.pem"
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(made.public_bytes(pem) + secret)
    return path


class Inbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


@pytest.fixture
def serve(certificate, monkeypatch):
    """Starts a mail server, points the INGEST_SMTP_* variables at it, and returns its inbox."""
    controllers = []

    def start(security="starttls"):
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        tls.load_cert_chain(certificate)
        options = {
            "starttls": {"tls_context": tls, "require_starttls": True, "auth_required": True},
            "tls": {"ssl_context": tls, "auth_require_tls": False},
            "none": {"auth_require_tls": False},
        }[security]

        def check(server, session, envelope, mechanism, login):
            return AuthResult(success=login.password == PASSWORD.encode(), handled=False)

        inbox, port = Inbox(), free_port()
        controllers.append(Controller(inbox, HOST, port, server_hostname="test", authenticator=check, **options))
        controllers[-1].start()
        settings = {"HOST": HOST, "PORT": port, "USER": "loader@example.org", "PASSWORD": PASSWORD}
        for name, value in (settings | {"CA_FILE": certificate, "SECURITY": "", "FROM": ""}).items():
            monkeypatch.setenv(f"INGEST_SMTP_{name}", str(value))
        return inbox

    yield start
    for controller in controllers:
        controller.stop()


def mailing_site(new_site):
    site = new_site()
    site.variables |= {name: value for name, value in os.environ.items() if name.startswith("INGEST_SMTP_")}
    return site


def test_a_run_mails_on_failure_or_always(serve, new_site):
    inbox, site = serve(), mailing_site(new_site).adopt()
    run = ["run", "--select", "+sssales", "--mail-to", OPS]
    site.ingest(*run, site.write("north.csv", [sale(1)]))
    assert inbox == []

    site.ingest(*run, site.write("süd.csv", [sale(2), sale("x")]), "--mail-on", "always")
    site.ingest(*run, site.write("odd.csv", [[1]], header=["Other"]), status=3)
    done, refused = inbox
    assert (done["Subject"], done["To"]) == ("ingest run done: project", OPS)
    assert "süd.csv (loaded): 2 read, 1 loaded, 1 rejected (invalid_number 1)" in done.get_content()
    assert refused["Subject"] == "ingest run needs a person: project"
    assert "odd.csv has the columns of no source" in refused.get_content()


def test_an_unreachable_warehouse_is_mailed_without_passwords(serve, new_site):
    inbox, site = serve(), mailing_site(new_site)
    site.variables |= {"PGHOST": HOST, "PGPORT": str(free_port()), "PGUSER": "me", "PGPASSWORD": "db-s3cret"}
    finished = site.ingest("run", "--target", "postgres", "--mail-to", OPS, status=1)
    (mail,) = inbox
    assert mail["Subject"] == "ingest run failed: project"
    assert "Can't reach the postgres warehouse" in mail.get_content()
    assert "s3cret" not in mail.get_content() + finished.output


def test_tls_from_the_start_and_a_name_that_adds_no_header(serve, monkeypatch):
    inbox = serve("tls")
    monkeypatch.setenv("INGEST_SMTP_SECURITY", "tls")
    Mailer([f"{OPS}, boss@example.org"], "star\r\nBcc: x@example.org").send(0, "Nothing new.")
    assert (inbox[0]["To"], inbox[0]["Bcc"]) == (f"{OPS}, boss@example.org", None)


@pytest.mark.parametrize(
    ("server", "setting", "value", "cause"),
    [
        ("starttls", "CA_FILE", "", "CERTIFICATE_VERIFY_FAILED"),
        ("starttls", "PASSWORD", "wrong", "535"),
        ("none", "SECURITY", "", "STARTTLS"),
    ],
)
def test_nothing_is_sent_without_trust(serve, monkeypatch, server, setting, value, cause):
    inbox = serve(server)
    monkeypatch.setenv(f"INGEST_SMTP_{setting}", value)
    with pytest.raises(IngestError, match=cause):
        Mailer([OPS], "star").send(1, "Failed.")
    assert inbox == []


@pytest.mark.parametrize(
    ("recipient", "security", "cause"),
    [
        (f"{OPS}\nBcc: x@example.org", "", "no mail address"),
        ("ops", "", "no mail address"),
        ("", "", "no mail address"),
        (OPS, "none", "unencrypted"),
        (OPS, "ssl", "Use one of"),
    ],
)
def test_wrong_settings_stop_the_run_before_it_starts(serve, monkeypatch, recipient, security, cause):
    serve()
    monkeypatch.setenv("INGEST_SMTP_SECURITY", security)
    with pytest.raises(WrongCallError, match=cause):
        Mailer([recipient], "star")
