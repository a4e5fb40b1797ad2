"""A language model as a translator and a paraphraser, on the chat server that the user names."""

from collections.abc import Sequence
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool

from goldsuite.model.errors import InputError, NoVerdictError
from goldsuite.systems.web.chat import Chat

_PATIENCE = 8
"""How many questions may go unanswered before the first answer."""


@dataclass
class Assistant:
    """Asks many questions at once."""

    chat: Chat
    concurrency: int
    asked: int = 0
    unanswered: int = 0
    reason: str = ""
    """Why the latest question that got no answer got none."""

    def answers(self, questions: Sequence[str]) -> list[str]:
        """An answer to each. It is empty where the reply was refused, malformed or cut short."""
        found = []
        # Unlike an executor's, its threads do not hold up Ctrl-C.
        with ThreadPool(self.concurrency) as pool:
            for answer in pool.imap(self._answer, questions):
                found.append(answer)
                self.asked += 1
                self.unanswered += not answer
                if self.unanswered == self.asked >= _PATIENCE:
                    cause = f"the chat server answered no question: {self.reason}"
                    raise NoVerdictError(cause, "Check the settings of the system named by --chat.")
        return found

    def _answer(self, question: str) -> str:
        try:
            answer = self.chat.ask(question).strip()
        except InputError as error:
            self.reason = error.cause
            return ""
        self.reason = self.reason if answer else "the reply is empty"
        return answer
