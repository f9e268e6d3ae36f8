"""Whole programs: their settings, their forks and their ends."""

import signal

import pytest
from receiver import Receiver


def test_options_reach_the_server_and_a_later_call_changes_only_its_own(receiver: Receiver) -> None:
    receiver.run(
        f"""
        lastword.setup(endpoint="{receiver.url}/under/", api_key="key", service="shop", release="v1")
        lastword.setup(project="sales", release="v2")
        step("one")
        """,
        OTEL_EXPORTER_OTLP_HEADERS="Authorization=Bearer%20other,x-team=a%2Cb",
        OTEL_EXPORTER_OTLP_COMPRESSION="gzip",
        OTEL_RESOURCE_ATTRIBUTES="deployment.environment.name=staging,service.name=other",
    )
    [(path, headers)], [span] = receiver.requests, receiver.spans
    assert path == "/under/v1/traces"
    assert [headers[name] for name in ("authorization", "x-lastword-project", "x-team")] == [
        "Bearer key",
        "sales",
        "a,b",
    ]
    names = ("service.name", "service.version", "deployment.environment.name")
    assert [span.resource[name] for name in names] == ["shop", "v2", "staging"]


def test_settings_that_the_program_loads_itself_count(receiver: Receiver) -> None:
    receiver.run(f"""
        import os
        os.environ.update(OTEL_SERVICE_NAME="shop", OTEL_EXPORTER_OTLP_TRACES_ENDPOINT="{receiver.url}/exact")
        step("one")
    """)
    assert (receiver.requests[0][0], receiver.spans[0].resource["service.name"]) == ("/exact", "shop")


def test_disabled_it_is_silent(receiver: Receiver) -> None:
    result = receiver.run("step('one'); print(lastword.flush())", OTEL_SDK_DISABLED="true")
    assert (result.stdout, result.stderr, receiver.requests) == ("True\n", "", [])


def test_without_setup_it_says_so_once(receiver: Receiver) -> None:
    result = receiver.python("-c", "import lastword\nfor _ in 'ab': print(lastword.tool(len)('abc'))")
    assert (result.stdout, result.stderr.count("call lastword.setup()")) == ("3\n3\n", 1)


def test_a_bad_address_in_the_environment_is_only_a_warning(receiver: Receiver) -> None:
    result = receiver.run("step('one')", OTEL_EXPORTER_OTLP_ENDPOINT="localhost:4318")
    assert "is not an http or https URL" in result.stderr


def test_spans_go_out_while_the_program_runs_and_leave_no_thread(receiver: Receiver) -> None:
    receiver.run("""
        import os, threading
        step("one")
        [sender] = [thread for thread in threading.enumerate() if thread.daemon]
        sender.join()
        os.execvp("true", ["true"])
    """)
    assert receiver.names == ["one"]


def test_a_lastword_that_never_answers_costs_only_a_warning(receiver: Receiver) -> None:
    receiver.answering.clear()
    result = receiver.run("step('one'); print(lastword.flush()); step('two')", OTEL_EXPORTER_OTLP_TIMEOUT="100")
    assert result.stdout == "False\n"
    assert result.stderr.count("Spans were dropped: 2 as the process ended") == 1


def test_spans_that_end_after_the_last_line_are_sent(receiver: Receiver) -> None:
    receiver.write(
        "app.py",
        """
        import atexit, threading, lastword
        def step(name):
            with lastword.agent(name): pass
        atexit.register(step, "registered before")
        lastword.setup()
        atexit.register(step, "registered after")
        threading.Thread(target=lambda: (threading.main_thread().join(), step("thread"))).start()
        """,
    )
    assert receiver.python("app.py").stderr == ""
    assert receiver.names == ["registered after", "registered before", "thread"]


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_sending_imports_nothing_that_a_fork_could_leave_half_done(receiver: Receiver, scheme: str) -> None:
    result = receiver.run(
        """
        import sys
        before = set(sys.modules)
        step("one")
        lastword.flush(0.5)
        print(set(sys.modules) - before)
        """,
        OTEL_EXPORTER_OTLP_ENDPOINT=receiver.url.replace("http", scheme),
        OTEL_EXPORTER_OTLP_COMPRESSION="gzip",
        OTEL_EXPORTER_OTLP_TIMEOUT="500",
    )
    assert result.stdout == "set()\n"


def test_each_span_of_busy_threads_and_their_forks_arrives_once(receiver: Receiver) -> None:
    receiver.run("""
        import os, threading
        threads = [threading.Thread(target=lambda n=n: [step(f"{n}.{i}") for i in range(500)]) for n in range(4)]
        step("before")
        for thread in threads: thread.start()
        for n in range(5):
            if os.fork() == 0:
                step(f"child {n}")
                os._exit(lastword.dropped_spans())
            assert os.wait()[1] == 0
    """)
    assert len(receiver.names) == len({span.sent["spanId"] for span in receiver.spans}) == 2006


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_workers_record_with_their_parents_options(receiver: Receiver, method: str) -> None:
    receiver.run(f"""
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor
        workers = multiprocessing.get_context("{method}")

        def with_own_pool():
            # Leaving the block kills the pool's workers.
            with workers.Pool(1) as pool:
                pool.map(step, ["a", "b"])
            step("worker")

        if __name__ == "__main__":
            lastword.setup(service="shop")
            with ProcessPoolExecutor(1, workers) as executor:
                executor.submit(with_own_pool).result()
    """)
    assert receiver.names == ["a", "b", "worker"]
    assert {span.resource["service.name"] for span in receiver.spans} == {"shop"}


def test_spans_go_out_before_a_server_dies_of_the_signal_that_it_caught(receiver: Receiver) -> None:
    code = "import lastword, signal\nwith lastword.agent('last'): pass\nsignal.raise_signal(signal.SIGTERM)"
    receiver.write("app.py", code)
    assert receiver.python("-m", "lastword", "app.py").returncode == -signal.SIGTERM
    assert receiver.names == ["last"]


@pytest.mark.parametrize(("module", "printed"), [("hypercorn.config", ""), ("worker", "waited\n")])
def test_a_daemon_waits_for_its_spans_unless_it_serves(receiver: Receiver, module: str, printed: str) -> None:
    result = receiver.run(f"""
        import asyncio, multiprocessing, sys
        from lastword._queue import SpanQueue
        sys.modules["{module}"] = asyncio

        async def work():
            SpanQueue.flush, flush = lambda *_: print("waited", flush=True), SpanQueue.flush
            step("one")
            SpanQueue.flush = flush

        daemon = multiprocessing.get_context("fork").Process(target=lambda: asyncio.run(work()), daemon=True)
        daemon.start()
        daemon.join()
    """)
    assert (result.stdout, receiver.names) == (printed, ["one"])


def test_spans_go_out_after_eventlet_has_patched_the_threads(receiver: Receiver) -> None:
    result = receiver.run("import eventlet; eventlet.monkey_patch(); step('one'); print(lastword.flush())")
    assert (result.stdout, receiver.names) == ("True\n", ["one"])


def test_a_hash_cannot_be_made_again_by_another_process(receiver: Receiver) -> None:
    for _ in range(2):
        receiver.run("with lastword.tool('look_up', arguments='1042') as use: use.set_result('shipped')")
    first, second = (span.attributes for span in receiver.spans)
    assert all(first[key] != second[key] for key in ("lastword.arguments_hash", "lastword.result_hash"))
