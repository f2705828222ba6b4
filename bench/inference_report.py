"""The result of an inference benchmark, and the table that shows it beside the targets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import geometric_mean, median

from report import markdown

TFCPP = "tfcpp"
LIBTENSORFLOW = "libtensorflow"

# At batch 1, against a libtensorflow session.
TARGETS = ["mean 3x, each 1.7x", "", "5x faster", "at most 50%"]


@dataclass(frozen=True)
class InferenceResult:
    model: str
    batch: int
    seconds: Mapping[str, Sequence[float]]
    """Each side's time for a call, in each round."""
    start_seconds: tuple[float, float]
    """Load plus first call, in tfcpp and in libtensorflow."""
    peak_bytes: tuple[int, int]

    def speed_up(self, peer: str) -> float:
        return median(theirs / ours for ours, theirs in zip(self.seconds[TFCPP], self.seconds[peer], strict=True))

    def fastest_peer(self) -> str:
        return min((side for side in self.seconds if side != TFCPP), key=self.speed_up)

    def ratios(self) -> list[float]:
        return [
            self.speed_up(LIBTENSORFLOW),
            self.speed_up(self.fastest_peer()),
            self.start_seconds[1] / self.start_seconds[0],
            self.peak_bytes[0] / self.peak_bytes[1],
        ]


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:.3g}" if seconds < 0.1 else f"{seconds * 1e3:.0f}"


def ratio_cells(ratios: Sequence[float]) -> list[str]:
    *speed_ups, memory = ratios
    return [*(f"**{ratio:.2f}x**" for ratio in speed_ups), f"**{memory:.0%}**"]


def cells(result: InferenceResult) -> list[str]:
    session, fastest, start, memory = ratio_cells(result.ratios())
    return [
        f"`{result.model}`",
        *(milliseconds(median(times)) for times in result.seconds.values()),
        session,
        f"{fastest} ({result.fastest_peer()})",
        f"{start} ({' / '.join(map(milliseconds, result.start_seconds))} ms)",
        f"{memory} ({' / '.join(f'{size / 1e6:.0f}' for size in result.peak_bytes)} MB)",
    ]


def inference_table(results: Sequence[InferenceResult]) -> str:
    """The results share one batch size."""
    batch, sides = results[0].batch, list(results[0].seconds)
    titles = [
        f"Inference at batch {batch}",
        *(f"{side}, ms" for side in sides),
        "Against libtensorflow",
        "Against the fastest peer",
        "Load + first call (tfcpp / libtensorflow)",
        "Peak memory (tfcpp / libtensorflow)",
    ]
    blank = [""] * len(sides)
    means = [geometric_mean(column) for column in zip(*(result.ratios() for result in results), strict=True)]
    rows = [*map(cells, results), ["Geometric mean", *blank, *ratio_cells(means)]]
    if batch == 1:
        rows.append(["Target", *blank, *TARGETS])
    return markdown(titles, rows)
