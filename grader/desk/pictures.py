"""Parts of students' PDFs as PNG files, drawn on demand in the sandbox."""

import io
from functools import lru_cache

from PIL import Image

from grader.batch.store import Store
from grader.result import Region
from grader.sandbox.launcher import Client
from grader.sandbox.pdf import UnreadablePdf, draw_region, page_sizes
from grader.settings import Limits

PADDING = 7  # in points


class Pictures:
    """`digest` is the submission's, so that a new upload is not served from the caches."""

    def __init__(self, store: Store, client: Client, limits: Limits) -> None:
        self._store, self._client, self._limits = store, client, limits
        self.png = lru_cache(300)(self._png)
        self._content = lru_cache(4)(self._read)

    def _read(self, submission: str, file: str, digest: str) -> bytes:
        kept = self._store.files(submission)
        if not kept or file not in kept.files:
            raise UnreadablePdf("is not among the files that this folder has kept")
        return kept.files[file]

    def sizes(self, submission: str, file: str, digest: str) -> list[list[float]]:
        return page_sizes(self._client, self._content(submission, file, digest), self._limits)

    def _png(self, submission: str, file: str, digest: str, page: int, box: tuple[float, ...]) -> bytes:
        left, top, right, bottom = box
        region = Region(page, left - PADDING, top - PADDING, right + PADDING, bottom + PADDING)
        picture = draw_region(self._client, self._content(submission, file, digest), region, self._limits)
        output = io.BytesIO()
        image = Image.frombytes("RGB", (picture.width, picture.height), picture.pixels)
        image.save(output, "PNG", compress_level=1)
        return output.getvalue()
