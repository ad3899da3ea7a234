"""The connection to a Dask cluster. Students' work and the key cross it, so it has to be private."""

import ipaddress
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

import distributed
from distributed.comm.addressing import parse_address, parse_host_port

from grader.errors import GraderError

CONNECT_SECONDS = 15
ENCRYPTED_SCHEMES = {"tls", "wss"}


def is_private(address: str) -> bool:
    """Encrypted, or within this machine. No name is looked up, since it could lead elsewhere later."""
    scheme, location = parse_address(address)
    if scheme in ENCRYPTED_SCHEMES:
        return True
    try:
        host, _ = parse_host_port(location, default_port=0)
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _require_private(role: str, address: str) -> None:
    if not is_private(address):
        raise GraderError(
            f"The {role} at {address} would get students' work and the answer key unencrypted. "
            "Run the cluster with TLS and give a tls:// address, or pass --no-tls if you trust the network."
        )


class Cluster:
    def __init__(self, client: Any, require_tls: bool) -> None:
        self.client, self._require_tls = client, require_tls

    def threads(self) -> int:
        """Looks at the workers each time: a scheduler on this machine may take in some from elsewhere."""
        threads_by_worker: dict[str, int] = self.client.nthreads()
        if self._require_tls:
            for worker in threads_by_worker:
                _require_private("worker", worker)
        return sum(threads_by_worker.values())


@contextmanager
def connect(scheduler: str, require_tls: bool) -> Iterator[Cluster]:
    if require_tls:
        _require_private("scheduler", scheduler)
    try:
        client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:  # the last two are about TLS
        advice = ""
        if parse_address(scheduler)[0] in ENCRYPTED_SCHEMES:
            advice = " Check the certificates in Dask's distributed.comm.tls settings."
        raise GraderError(f"Cannot reach a Dask scheduler at {scheduler}.{advice}") from error
    with client:
        try:
            yield Cluster(client, require_tls)
        except Exception as error:
            # Dask raises many kinds of error once its scheduler is gone.
            if isinstance(error, distributed.KilledWorker | CancelledError) or client.status != "running":
                raise GraderError(
                    "The cluster lost its scheduler or too many workers. Run the same command to go on."
                ) from error
            raise
