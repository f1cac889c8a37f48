"""A bar chart of our cost and Mesa's, as SVG."""

from report.emitted import MIN_COMPARED_COST, OperationCost

ROW_HEIGHT, LABEL_WIDTH, BAR_AREA_WIDTH, HEADER_HEIGHT = 24, 150, 520, 40
FONT = 'font-family="sans-serif" font-size="12"'
COLOURS = {"spirv-lower": "#1f6feb", "Mesa NIR": "#b9c0c9"}


def render_text(x: float, y: float, content: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{content}</text>'


def render_bar(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.1f}" height="10" fill="{colour}"/>'


def render_cost_chart(costs: list[OperationCost]) -> str:
    rows = sorted(
        (row for row in costs if row.mesa >= MIN_COMPARED_COST), key=lambda row: -row.mesa
    )
    scale = BAR_AREA_WIDTH / rows[0].mesa
    elements = [render_text(10, 20, "Operations that a warp executes; shorter is better")]
    for index, (name, colour) in enumerate(COLOURS.items()):
        elements += [
            render_bar(480 + 120 * index, 11, 14, colour),
            render_text(500 + 120 * index, 20, name),
        ]
    for index, row in enumerate(rows):
        y = HEADER_HEIGHT + ROW_HEIGHT * index
        elements.append(render_text(LABEL_WIDTH - 8, y + 14, row.name, "end"))
        for offset, cost, colour in zip(
            (0, 10), (row.lowered, row.mesa), COLOURS.values(), strict=True
        ):
            elements.append(render_bar(LABEL_WIDTH, y + offset, cost * scale, colour))
        elements.append(
            render_text(
                LABEL_WIDTH + 6 + row.mesa * scale, y + 14, f"{row.lowered:.0f} / {row.mesa:.0f}"
            )
        )
    width = LABEL_WIDTH + BAR_AREA_WIDTH + 90
    height = HEADER_HEIGHT + ROW_HEIGHT * len(rows) + 10
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" {FONT}>',
            '<rect width="100%" height="100%" fill="white"/>',
            *elements,
            "</svg>\n",
        ]
    )
