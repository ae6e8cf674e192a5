"""TLS: the user's own certificate, or a self-signed one that is made and kept."""

import ipaddress
import ssl
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple, NoReturn

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from tuios_py.errors import TuiosError
from tuios_py.saved import durable

_MARGIN = timedelta(hours=1)


class Certificate(NamedTuple):
    path: Path
    key_path: Path

    @classmethod
    def kept_in(cls, folder: Path) -> "Certificate":
        return cls(folder / "cert.pem", folder / "key.pem")

    def context(self) -> ssl.SSLContext:
        def refuse_passphrase() -> NoReturn:
            raise TuiosError(f"{self.key_path} needs a passphrase.", "Give a key that has none.")

        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            context.load_cert_chain(self.path, self.key_path, refuse_passphrase)
        except OSError as error:
            reason = "" if isinstance(error, ssl.SSLError) else f" ({error.strerror})"
            raise TuiosError(
                f"Cannot use the certificate {self.path} with the key {self.key_path}{reason}.",
                "Both must be PEM files, and belong together.",
            ) from None
        return context

    def names(self) -> list[str]:
        try:
            found = self._read().extensions.get_extension_for_class(x509.SubjectAlternativeName)
        except x509.ExtensionNotFound:
            return []
        kinds = (x509.DNSName, x509.IPAddress)
        return [str(each.value).lower() for each in found.value if isinstance(each, kinds)]

    def fingerprint(self) -> str:
        return self._read().fingerprint(hashes.SHA256()).hex(":").upper()

    def expiry(self) -> datetime:
        return self._read().not_valid_after_utc

    def _read(self) -> x509.Certificate:
        try:
            return x509.load_pem_x509_certificate(self.path.read_bytes())
        except (OSError, ValueError) as error:
            reason = error.strerror if isinstance(error, OSError) else "it is no PEM certificate"
            raise TuiosError(
                f"Cannot read {self.path}: {reason}.", "To have one made: tuios web --auto-tls"
            ) from None


def self_signed(folder: Path, names: Iterable[str], days: int) -> Certificate:
    """The one in `folder`, made anew if it has expired or lacks one of the names."""
    kept, wanted = Certificate.kept_in(folder), list(dict.fromkeys(names))
    try:
        kept.context()
        if set(wanted) <= set(kept.names()) and datetime.now(UTC) + _MARGIN < kept.expiry():
            return kept
    except TuiosError:
        pass
    key = ec.generate_private_key(ec.SECP256R1())
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        durable.replace(kept.key_path, secret)
        durable.replace(kept.path, _sign(key, wanted, days).public_bytes(pem))
    except OSError as error:
        raise TuiosError(
            f"Cannot write to {folder}: {error.strerror}.", "Choose another --cert-dir."
        ) from None
    return kept


def _sign(key: ec.EllipticCurvePrivateKey, names: list[str], days: int) -> x509.Certificate:
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "tuios web")])
    now = datetime.now(UTC)
    return (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - _MARGIN)
        .not_valid_after(now + timedelta(days))
        .add_extension(x509.SubjectAlternativeName(map(_general_name, names)), critical=False)
        # Whoever tells a device to trust it must not thereby trust it for other sites.
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )


def _general_name(name: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(name))
    except ValueError:
        return x509.DNSName(name)
