"""The workbench's routes. They are private to its page, and can change in any release."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from ..services.errors import Failure, within_memory
from .folder import Folder, RefusedError
from .jobs import JOBS, Json
from .workers import Worker

MAX_REQUEST_BYTES = 20_000_000

_STATIC = Path(__file__).with_name("static")
# Stated here, since Windows can have `.js` registered as plain text.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:",
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
_QUICK = ("check", "complete", "tidy")  # these share a worker, and every other job has its own


class Workbench:
    def __init__(self, folder: Folder, port: int, token: str) -> None:
        self.folder, self.token = folder, token
        self.hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}
        quick = Worker(folder.root, bool(folder.only))
        self.workers = {
            job: quick if job in _QUICK else Worker(folder.root, bool(folder.only)) for job in JOBS
        }
        self.app = Starlette(
            routes=[Route("/api/{action}", self._api, methods=["POST"]), Route("/{name:path}", self._page)],
            middleware=[Middleware(BaseHTTPMiddleware, dispatch=self._guard)],
            lifespan=self._lifespan,
        )

    @asynccontextmanager
    async def _lifespan(self, _: Starlette) -> AsyncIterator[None]:
        yield
        self.cancel_all()

    def cancel_all(self) -> None:
        for worker in self.workers.values():
            worker.cancel()

    async def _guard(self, request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        """Any web page can send to a local port, by its number or through a name of its own."""
        host, given = request.headers.get("host"), request.headers.get("x-token", "")
        is_ours = host in self.hosts and request.headers.get("origin", f"http://{host}") == f"http://{host}"
        if not is_ours or (
            request.method != "GET" and not secrets.compare_digest(given.encode(), self.token.encode())
        ):
            return JSONResponse({"error": "Open the address that `rulebrew serve` printed."}, 403)
        response = await answer(request)
        response.headers.update(_HEADERS)
        return response

    async def _page(self, request: Request) -> Response:
        name = request.path_params["name"] or "index.html"
        found = next(
            (path for path in _STATIC.iterdir() if path.name == name and path.suffix in _TYPES), None
        )
        return FileResponse(found, media_type=_TYPES[found.suffix]) if found else Response(status_code=404)

    async def _api(self, request: Request) -> Response:
        try:
            if int(request.headers["content-length"]) > MAX_REQUEST_BYTES:
                raise RefusedError(413, "That is too much text.")
            with within_memory():
                return JSONResponse(await self._act(request.path_params["action"], await request.json()))
        except Failure as failure:
            return JSONResponse({"error": str(failure)}, 503)
        except RefusedError as error:
            return JSONResponse({"error": error.message}, error.status)
        except (ValueError, KeyError, TypeError, AttributeError):
            return JSONResponse({"error": "This request is not one of the page's."}, 400)

    async def _act(self, action: str, body: Json) -> Json:
        folder = self.folder
        if action == "files":
            return {
                "folder": str(folder.root),
                "files": folder.names(),
                "shipped": list(folder.shipped()),
                "canAdd": not folder.only,
            }
        if action == "load":
            return dict(zip(("text", "version"), folder.load(body["file"]), strict=True))
        if action == "save":
            saved = folder.save(
                body["file"], body["text"], body["version"], insists=bool(body.get("insists"))
            )
            return dict(zip(("version", "note"), saved, strict=True))
        if action == "cancel":
            self.workers[body["job"]].cancel()
            return {}
        texts = {str(folder.path(name)): text for name, text in body["texts"].items()}
        answer = await self.workers[action].do(
            action, body | {"file": str(folder.path(body["file"])), "texts": texts}
        )
        names = {str(path): name for name, path in folder.shipped().items()}
        for item in (*answer.get("diagnostics", ()), *answer.get("examples", ())):
            path = Path(item.pop("path"))
            item["file"] = names.get(str(path)) or (
                path.relative_to(folder.root).as_posix() if path.is_relative_to(folder.root) else body["file"]
            )
        return answer
