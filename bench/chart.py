"""A bar chart of speed-ups, in SVG."""

from collections.abc import Sequence
from html import escape

from report import Race

LABELS, UNIT, ROW, MARGIN = 230, 130, 20, 28


def chart(races: Sequence[Race]) -> str:
    longest = int(max(race.ratio() for race in races)) + 1
    width, bottom = LABELS + UNIT * longest + 150, MARGIN + ROW * len(races)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + MARGIN}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{LABELS}" y="16" font-weight="bold">Speed-up over the fastest peer</text>',
    ]
    for tick in range(1, longest + 1):
        x = LABELS + UNIT * tick
        parts.append(f'<path d="M{x} {MARGIN}V{bottom}" stroke="#{"555" if tick == 1 else "ddd"}"/>')
        parts.append(f'<text x="{x}" y="{bottom + 16}" text-anchor="middle">{tick}x</text>')
    for row, race in enumerate(races):
        y, length = MARGIN + ROW * row, round(UNIT * race.ratio())
        parts += [
            f'<text x="{LABELS - 8}" y="{y + 14}" text-anchor="end">{escape(race.name)}</text>',
            f'<rect x="{LABELS}" y="{y + 3}" width="{length}" height="{ROW - 6}" fill="#3b7dbf"/>',
            f'<text x="{LABELS + length + 6}" y="{y + 14}">{race.ratio():.2f}x {escape(race.fastest_peer())}</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])
