"""A certificate for this machine, from an authority of its own that can vouch for no site on the internet."""

import socket
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address, ip_network
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, load_pem_private_key
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from .home import private

LOCAL_NETWORKS = [
    ip_network(n) for n in ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "127.0.0.0/8")
]
_YEARS, _DAYS = 5, 360  # of the authority, and of the server's certificate: Apple's devices accept none much longer


def issue(folder: Path, addresses: Sequence[str]) -> tuple[Path, Path, str]:
    """The server's certificate with its key; the authority's certificate alone; and the fingerprint of that.

    The authority is kept, so a device trusts it once, wherever this machine is taken. It is made anew only when it
    expires or, on a network with public addresses, when this machine gets another.
    """
    folder.mkdir(mode=0o700, exist_ok=True)
    own = [ip_address(address) for address in (*addresses, "127.0.0.1")]
    authority, key = _authority(folder / "authority.pem", own)
    server_key = ec.generate_private_key(ec.SECP256R1())
    certificate = (
        _begun("Giron", server_key, _DAYS)
        .issuer_name(authority.subject)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost"), *map(x509.IPAddress, own)]), False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), False)
        .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(key.public_key()), False)
        .sign(key, hashes.SHA256())
    )
    _save(server := folder / "server.pem", certificate, server_key)
    _save(public := folder / "giron.crt", authority)
    return server, public, authority.fingerprint(hashes.SHA256()).hex(" ").upper()


def _authority(path: Path, addresses: Sequence) -> tuple[x509.Certificate, ec.EllipticCurvePrivateKey]:
    if path.exists():
        kept, key = x509.load_pem_x509_certificate(path.read_bytes()), load_pem_private_key(path.read_bytes(), None)
        permitted = kept.extensions.get_extension_for_class(x509.NameConstraints).value.permitted_subtrees or []
        networks = [name.value for name in permitted if isinstance(name, x509.IPAddress)]
        covers = all(any(address in network for network in networks) for address in addresses)  # pyright: ignore[reportOperatorIssue]
        if covers and kept.not_valid_after_utc > datetime.now(UTC) and isinstance(key, ec.EllipticCurvePrivateKey):
            return kept, key
    key = ec.generate_private_key(ec.SECP256R1())
    networks = [*LOCAL_NETWORKS, *(ip_network(a) for a in addresses if not any(a in n for n in LOCAL_NETWORKS))]
    begun = _begun(name := f"Giron on {socket.gethostname()}"[:60], key, 365 * _YEARS)
    certificate = (
        begun.issuer_name(_named(name))
        .add_extension(x509.BasicConstraints(ca=True, path_length=0), True)
        .add_extension(x509.KeyUsage(False, False, False, False, False, True, True, False, False), True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), False)
        .add_extension(x509.NameConstraints([x509.DNSName("localhost"), *map(x509.IPAddress, networks)], None), True)
        .sign(key, hashes.SHA256())
    )
    _save(path, certificate, key)
    return certificate, key


def _named(name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])


def _begun(name: str, key: ec.EllipticCurvePrivateKey, days: int) -> x509.CertificateBuilder:
    start = datetime.now(UTC) - timedelta(days=1)
    builder = x509.CertificateBuilder(
        subject_name=_named(name), public_key=key.public_key(), serial_number=x509.random_serial_number()
    )
    identifier = x509.SubjectKeyIdentifier.from_public_key(key.public_key())
    return builder.not_valid_before(start).not_valid_after(start + timedelta(days)).add_extension(identifier, False)


def _save(path: Path, certificate: x509.Certificate, key: ec.EllipticCurvePrivateKey | None = None) -> None:
    secret = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()) if key else b""
    with open(path, "wb", opener=private) as file:
        file.write(certificate.public_bytes(Encoding.PEM) + secret)
