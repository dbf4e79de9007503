"""Three agents talk in turn, in AutoGen or in LangGraph. Prints the CPU seconds, without imports."""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable
from typing import Any

# Or it would be imported during the first call.
import openai.resources.chat  # noqa: F401

TASK = "Agree on a day in Tokyo, from 09:00 to 18:00, for at most $100 each."
LIKES = {"Ana": "temples and museums", "Ben": "markets and street food", "Cy": "free parks"}
PERSONAS = {
    name: f"You are {name}, a curious and direct traveller who likes {likes}. Get that into the "
    'plan, and stay friendly. Reply with one JSON object, with your words in "message".'
    for name, likes in LIKES.items()
}
FRAMEWORK, URL, MEETINGS, TURNS = sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
CLIENT = {"model": "stub", "base_url": URL, "api_key": "none", "max_retries": 0}


async def measure(meeting: Callable[[int], Awaitable[Any]]) -> None:
    started = time.process_time()
    await asyncio.gather(*map(meeting, range(MEETINGS)))
    print(time.process_time() - started)


async def autogen() -> None:
    from autogen_agentchat.agents import AssistantAgent
    from autogen_agentchat.teams import RoundRobinGroupChat
    from autogen_ext.models.openai import OpenAIChatCompletionClient

    lacks = dict.fromkeys(["vision", "function_calling", "structured_output"], False)
    about = {**lacks, "json_output": True, "family": "unknown"}
    client = OpenAIChatCompletionClient(**CLIENT, model_info=about)

    async def meeting(_: int) -> None:
        agents = [
            AssistantAgent(name, client, system_message=one) for name, one in PERSONAS.items()
        ]
        await RoundRobinGroupChat(agents, max_turns=TURNS).run(task=TASK)

    await measure(meeting)


async def langgraph() -> None:
    from langchain_core.messages import HumanMessage, SystemMessage
    from langchain_openai import ChatOpenAI
    from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
    from langgraph.graph import END, START, MessagesState, StateGraph

    model, names = ChatOpenAI(**CLIENT, use_responses_api=False), list(PERSONAS)

    async def speak(state: Any) -> Any:
        name = names[(len(state["messages"]) - 1) % len(names)]
        heard = [m if m.name == name else HumanMessage(m.content) for m in state["messages"]]
        reply = await model.ainvoke([SystemMessage(PERSONAS[name]), *heard])
        reply.name = name
        return {"messages": [reply]}

    async def route(state: Any) -> Any:
        return END if len(state["messages"]) > TURNS else "speak"

    builder = StateGraph(MessagesState).add_node(speak).add_edge(START, "speak")
    async with AsyncSqliteSaver.from_conn_string("graph.db") as saver:
        graph = builder.add_conditional_edges("speak", route).compile(checkpointer=saver)
        opening = {"messages": [HumanMessage(TASK)]}
        await measure(lambda at: graph.ainvoke(opening, {"configurable": {"thread_id": str(at)}}))


asyncio.run(autogen() if FRAMEWORK == "autogen" else langgraph())
