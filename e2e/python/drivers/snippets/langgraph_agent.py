from langchain.agents import create_agent

from . import Given, Job, langgraph


def given(job: Job) -> Given:
    names = langgraph.given(job)
    graph = create_agent(names["model"], names["tools"])
    return {**names, "graph": graph, "inputs": {"messages": names["messages"]}, "config": {"recursion_limit": 4}}
