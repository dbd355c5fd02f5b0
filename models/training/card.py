"""The card of a model folder: what each part learned from, and how it scored."""

from collections.abc import Collection, Mapping

from ..folder import Weights
from .tables import markdown

CARD = "MODEL_CARD.md"
_LIMITS = """\
A score rates a stretch of talk, not a person. No human has checked the scores for use in exams.

The ratings of `real meetings` are model-labelled; their text is from AMI (AMI consortium, CC BY 4.0), and from ICSI
and parliamentary committees by way of QMSum (MIT). AMI's roles, answers, acts and topics were labelled by its makers.
The `written` discussions are model-written and model-labelled. The shipped voices are from LibriSpeech (CC BY 4.0).
"""


def model_card(parts: Mapping[str, Weights], trained: Collection[str], method: str, scores: str) -> str:
    rows = [
        (
            part,
            "trained" if part in trained else "taken over",
            "; ".join(f"{source}: {size}" for source, size in weights.settings.get("data", {}).items()),
        )
        for part, weights in parts.items()
    ]
    table = markdown(("Part", "In this run", "Learned from"), rows)
    encoder = parts["roles"].settings["encoder"]
    return (
        f"# Giron models\n\n{_LIMITS}\nThe text encoder is `{encoder}`.\n\n{table}\n## Scores\n\n{method}\n\n{scores}"
    )
