"""Each module's `given` has the names that one kind of snippet takes as given. An agent has one tool and two steps."""

from typing import Any

from pydantic import BaseModel

Job = dict[str, Any]
Given = dict[str, Any]

FALLBACK = "fallback-model"


class Answer(BaseModel):
    shipped: bool


def look_up(order: str) -> str:
    """Finds an order.

    Args:
        order: Its id.
    """
    if order == "none":
        raise ValueError("No such order")
    return "in the van"


def conversation(job: Job, key: str = "content", in_parts: bool = False) -> Given:
    def messages(text: str) -> list[object]:
        return [{"role": "user", key: [{"text": text}] if in_parts else text}]

    return {"messages": messages(job["prompt"]), "conversations": [messages(f"{job['prompt']} It is one of many.")] * 6}
