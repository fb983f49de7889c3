"""Have the agreed reader read while the watcher goes on. Only the wait for an answer is in another thread."""

import time
from concurrent.futures import Future
from threading import Thread

from sayonce.history.workspace import Selection, Workspace
from sayonce.reading.agreed import agreed_sender, describe_failure
from sayonce.reading.base import Batch, ReaderError
from sayonce.reading.sending import Claim, OverBudget, settle
from sayonce.store.requests import close_request
from sayonce.system.errors import UserError

_SHORTEST_WAIT, _LONGEST_WAIT = 1.0, 60.0  # between looks for something to send


class BackgroundReading:
    def __init__(self) -> None:
        self._under_way: tuple[Claim, Future[Batch]] | None = None
        self.look_soon()

    def look_soon(self) -> None:
        self._wait = _SHORTEST_WAIT
        self._due = time.monotonic() + self._wait

    @property
    def is_due(self) -> bool:
        return self._under_way[1].done() if self._under_way else time.monotonic() >= self._due

    def step(self, workspace: Workspace, selection: Selection) -> bool:
        """Keep the answer that has come, or else send the next request. Returns whether there was an answer."""
        if self._under_way:
            self.look_soon()
            return self._keep_answer(*self._under_way)
        self._wait = min(2 * self._wait, _LONGEST_WAIT)
        self._due = time.monotonic() + self._wait
        try:
            sender = agreed_sender(workspace, selection, batched=True)
            if claim := sender and sender.claim_next():
                self._send(claim)
        except OverBudget:
            workspace.warn("today's budget is spent (setting: daily_tokens), so the offline reader stands in")
        except UserError as error:
            workspace.warn(f"the offline reader stands in: {error}")
        return False

    def close(self) -> None:
        """Keep an answer that has come, or free the turns of one that has not."""
        if self._under_way:
            claim, answer = self._under_way
            if answer.done():
                self._keep_answer(claim, answer)
            else:
                close_request(claim.project.db, claim.id, None)

    def _keep_answer(self, claim: Claim, answer: Future[Batch]) -> bool:
        try:
            settle(claim.project, claim.id, answer.result)
        except ReaderError as error:
            claim.project.warn(describe_failure(claim.reader.name, error.failure))
        self._under_way = None  # not after an error of the store's, since the answer is paid for
        return answer.exception() is None

    def _send(self, claim: Claim) -> None:
        answer: Future[Batch] = Future()

        def wait_for_it() -> None:
            try:
                answer.set_result(claim.job.send())
            except Exception as error:
                answer.set_exception(error)

        self._under_way = claim, answer
        Thread(target=wait_for_it, daemon=True).start()  # an executor's thread would hold up the exit
