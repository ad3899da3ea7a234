"""Keeps out everyone who lacks the link, and every other page that the marker's browser has open."""

import re
import secrets
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.exceptions import Forbidden

# Any port, since a tunnel's near end may have another.
LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")
POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
    "frame-src 'self'; form-action 'self'; frame-ancestors 'self'; base-uri 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def guarded(application: WSGIApplication, secret: str) -> WSGIApplication:
    """The secret is in the path, since a cookie would be sent to every other server on this machine."""

    def guard(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        host = environ.get("HTTP_HOST", "")
        given, _, rest = environ.get("PATH_INFO", "").removeprefix("/").partition("/")
        knows_secret = secrets.compare_digest(given.encode(), secret.encode())
        if not (knows_secret and LOOPBACK.fullmatch(host) and _is_from_own_page(environ, host)):
            return Forbidden("Use the whole link that grader mark printed.")(environ, start_response)
        return application(environ | {"SCRIPT_NAME": f"/{secret}", "PATH_INFO": f"/{rest}"}, start_response)

    return guard


def _is_from_own_page(environ: WSGIEnvironment, host: str) -> bool:
    """A browser names the origin of every request that may change something."""
    if "HTTP_ORIGIN" in environ:
        return bool(environ["HTTP_ORIGIN"] == f"http://{host}")
    return environ["REQUEST_METHOD"] in ("GET", "HEAD")
