"""The pointer-generator's LSTM decoder, guided by the gist that is still unsaid (GIGN Eq. 1, 2, 7-9)."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from gistill.models.decoder import AdditiveAttention, Decoded, Decoder
from gistill.models.encoders import Encoded, recur
from gistill.models.gist import GistPool, RunningPool
from gistill.models.rows import Rows
from gistill.settings import ModelSettings


@dataclass(frozen=True)
class GignState(Rows):
    hidden: Tensor  # [rows, hidden]
    cell: Tensor  # [rows, hidden]
    covered: Tensor  # [rows, source] the sum of all earlier attention
    written: RunningPool | None


class GignDecoder(Decoder):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        source_size, hidden = 2 * settings.encoder_hidden, settings.decoder_hidden
        self.guided = settings.gist != "off"
        query_size = hidden + self.guided * settings.gist_size
        self.feature_size = query_size + source_size
        self.bridge = nn.Linear(source_size, 2 * hidden)
        self.lstm = nn.LSTM(settings.embedding, hidden, batch_first=True)
        self.written = (
            GistPool(hidden, settings.gist_size, settings.gist_heads) if settings.gist == "remaining" else None
        )
        self.attention = AdditiveAttention(source_size, query_size, settings)

    def keys(self, source: Encoded) -> Tensor:
        return self.attention.keys(source.states)

    def start(self, source: Encoded) -> GignState:
        hidden, cell = self.bridge(source.final).float().tanh().chunk(2, dim=1)
        written = self.written.empty(hidden.shape[0]) if self.written else None
        return GignState(
            hidden.contiguous(), cell.contiguous(), torch.zeros_like(source.mask, dtype=torch.float), written
        )

    def _guide(self, source: Encoded, states: Tensor, written: Tensor | None) -> tuple[Tensor, Tensor | None]:
        """[s_t; gist] and that gist: none, the document's, or what remains of it (Eq. 8)."""
        if not self.guided or source.gist is None:
            return states, None
        gist = source.gist[:, None].expand(-1, states.shape[1], -1)
        if written is not None:
            gist = gist - written.view_as(gist)
        return torch.cat([states, gist], dim=2), gist

    def step(
        self, source: Encoded, keys: Tensor, state: GignState, inputs: Tensor, trail: Tensor | None
    ) -> tuple[Decoded, GignState]:
        shape = inputs.shape[:2]
        # The cell function, since the fused layer repacks its weights on every call.
        hidden, cell = torch.lstm_cell(inputs.flatten(0, 1), (state.hidden, state.cell), *self.lstm.parameters())
        written = pool = None
        if self.written and state.written:
            written, pool = self.written.read(state.written), self.written.advance(state.written, hidden)
        query, gist = self._guide(source, hidden.view(*shape, -1), written)
        attention = self.attention(keys, source.mask, query, trail, state.covered.view(*shape, -1))
        decoded = Decoded(torch.cat([query, attention @ source.states], dim=2), attention, gist=gist)
        return decoded, GignState(hidden, cell, state.covered + attention.flatten(0, 1), pool)

    def teacher_force(
        self, source: Encoded, keys: Tensor, inputs: Tensor, trail: Tensor | None, mask: Tensor
    ) -> Decoded:
        """The LSTM sees only the previous token, so all but coverage is computed for every step at once."""
        start = self.start(source)
        states = recur(self.lstm, inputs, (start.hidden[None], start.cell[None]))
        query, gist = self._guide(source, states, self.written.before_each(states) if self.written else None)
        attention = self.attention.scan(keys, source.mask, query, trail, mask.sum(1))
        features = torch.cat([query, attention @ source.states], dim=2)
        return Decoded(
            features, attention, gist=gist, summary_gist=self.written(states, mask) if self.written else None
        )
