"""The result of a benchmark, and the table that shows it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median


@dataclass(frozen=True)
class Comparison:
    name: str
    peer: str
    pairs: Sequence[tuple[float, float]]
    """Our seconds and the peer's, measured one straight after the other."""
    peak_bytes: tuple[int, int] | None = None
    share_of_fma_peak: float | None = None

    def ratios(self) -> list[float]:
        return [theirs / ours for ours, theirs in self.pairs]


def duration(seconds: float) -> str:
    return f"{seconds * 1e3:.3g} ms" if seconds >= 1e-4 else f"{seconds * 1e6:.3g} µs"


def cells(result: Comparison) -> list[str]:
    ratios = result.ratios()
    memory, share = result.peak_bytes, result.share_of_fma_peak
    return [
        f"`{result.name}`",
        *(duration(median(side)) for side in zip(*result.pairs, strict=True)),
        f"**{median(ratios):.2f}x** ({min(ratios):.2f} to {max(ratios):.2f})",
        f"{memory[0] / 1e6:.0f} / {memory[1] / 1e6:.0f} MB" if memory else "",
        f"{share:.0%}" if share else "",
        result.peer,
    ]


def markdown(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (titles, ["---"] * len(titles), *rows))


def markdown_table(results: Iterable[Comparison]) -> str:
    titles = ["Workload", "tfcpp", "Peer", "Speed-up", "Peak memory, tfcpp / peer", "Share of FMA peak", "Fastest peer"]
    return markdown(titles, map(cells, results))
