"""A linear-chain CRF over BIO tags. Scores are (utterance, token, tag), with no padding."""

import torch
from torch import Tensor, nn

_NEVER = -1e4


class Crf(nn.Module):
    """Tags are numbered as in `tagging`: O, then B- and I- of each label in turn."""

    def __init__(self, tags: int) -> None:
        super().__init__()
        self.transitions = nn.Parameter(torch.zeros(tags, tags))

    def _steps(self) -> Tensor:
        """The score of each step from one tag to the next. No I- may open a slot."""
        tag = torch.arange(len(self.transitions), device=self.transitions.device)
        gap = tag[None, :] - tag[:, None]
        stray = (tag > 0) & (tag % 2 == 0) & (gap != 0) & (gap != 1)
        return self.transitions.masked_fill(stray, _NEVER)

    def _log_total(self, scores: Tensor, steps: Tensor) -> Tensor:
        weights = steps.exp()
        reach = scores[:, 0] + steps[0]  # An utterance starts as if after an O.
        for column in scores.unbind(1)[1:]:
            # A matrix product in place of logsumexp makes training several times faster.
            top = reach.detach().amax(1, keepdim=True)
            reach = ((reach - top).exp() @ weights + 1e-30).log() + top + column
        return reach.logsumexp(1)

    def loss(self, scores: Tensor, tags: Tensor) -> Tensor:
        """The negative log-likelihood of each utterance's tags."""
        steps = self._steps()
        before = nn.functional.pad(tags[:, :-1], (1, 0))
        own = scores.gather(2, tags[..., None])[..., 0] + steps[before, tags]
        return self._log_total(scores, steps) - own.sum(1)

    def marginals(self, scores: Tensor) -> Tensor:
        """Each token's probabilities, which are the gradient of the log total."""
        with torch.enable_grad():
            scores = scores.detach().requires_grad_()
            total = self._log_total(scores, self._steps().detach()).sum()
            return torch.autograd.grad(total, scores)[0]

    def best(self, scores: Tensor) -> Tensor:
        """The likeliest tags, by Viterbi's algorithm."""
        steps = self._steps()
        reach, pointers = scores[:, 0] + steps[0], []
        for column in scores.unbind(1)[1:]:
            reach, pointer = (reach[:, :, None] + steps).max(1)
            reach = reach + column
            pointers.append(pointer)
        path = [reach.argmax(1, keepdim=True)]
        for pointer in reversed(pointers):
            path.append(pointer.gather(1, path[-1]))
        return torch.cat(path[::-1], 1)
