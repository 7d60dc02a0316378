"""Throwaway certificates for servers on loopback."""

import datetime
import ipaddress

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


class Authority:
    """Like the CAs of older clusters, it has no key identifiers, so every test runs against such a one."""

    def __init__(self, folder, name="ca"):
        self.folder, self.key = folder, ec.generate_private_key(ec.SECP256R1())
        self.name = x509.Name.from_rfc4514_string(f"CN={name}")
        self.path, _ = self._write(name, self.name, self.key, x509.BasicConstraints(ca=True, path_length=None))

    def issue(self, name, subject="CN=localhost", addresses=()):
        """Return the paths of a certificate and its key."""
        addresses = [x509.IPAddress(ipaddress.ip_address(each)) for each in ("127.0.0.1", "::1", *addresses)]
        names = x509.SubjectAlternativeName([x509.DNSName("localhost"), x509.DNSName("cluster.test"), *addresses])
        key = ec.generate_private_key(ec.SECP256R1())
        return self._write(name, x509.Name.from_rfc4514_string(subject), key, names)

    def _write(self, name, subject, key, extension):
        now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
        builder = x509.CertificateBuilder(
            self.name, subject, key.public_key(), x509.random_serial_number(), now - day, now + day
        )
        certificate = builder.add_extension(extension, critical=False).sign(self.key, hashes.SHA256())
        paths, pem = (self.folder / f"{name}.crt", self.folder / f"{name}.key"), serialization.Encoding.PEM
        paths[0].write_bytes(certificate.public_bytes(pem))
        paths[1].write_bytes(
            key.private_bytes(pem, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption())
        )
        return paths
