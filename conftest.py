"""Outside Bazel, pytest first builds the programs that the chosen tests may run."""

from gram import checkout, locations

# The fixtures that run the faulty copy of the lexers.
FAULTY_TARGETS = {"switch_on": "faulty", "lexer": "faulty_sandbox", "faulty_environment": "faulty_sandbox"}


def pytest_collection_finish(session):
    if locations.IS_CHECKOUT:
        from gram.tools.build import bazel
        from gram.tools.build.outputs import update

        folders = {item.nodeid.partition("/")[0] for item in session.items}
        if folders & {"conformance", "fuzz", "tools"}:
            update(checkout.SANITIZED_PYTHON)
        if folders & {"fuzz", "tools"}:
            update(checkout.HARNESSES)
        fixtures = {name for item in session.items for name in item.fixturenames}
        if faulty := [f"//fuzz/faults:{target}" for fixture, target in FAULTY_TARGETS.items() if fixture in fixtures]:
            bazel.build(*faulty)
