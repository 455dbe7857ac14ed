"""Outside Bazel, pytest first builds the programs that the chosen tests may run."""

from gram import checkout, locations


def pytest_collection_finish(session):
    if locations.IS_CHECKOUT:
        from gram.tools.build.outputs import update

        folders = {item.nodeid.partition("/")[0] for item in session.items}
        if folders & {"conformance", "fuzz", "tools"}:
            update(checkout.SANITIZED_PYTHON)
        if folders & {"fuzz", "tools"}:
            update(checkout.HARNESSES)
