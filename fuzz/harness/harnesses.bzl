"""The one list of harnesses. Bazel loads it, and fuzz/harness/job.py runs it as Python."""

# per_language: it lexes the job's language, and its inputs suit every other harness that does.
# differential: it runs both lexers and saves findings. The others run their namesake in conformance/checks, and abort.
# made_up: how many made-up languages it also takes, beside a shipped one.
HARNESSES = {
    "differential": {"differential": True, "per_language": True},
    "consistency": {"differential": False, "per_language": True},
    "vector": {"differential": False, "made_up": 48, "per_language": True},
    "stream": {"differential": False, "made_up": 48, "per_language": True},
    "edits": {"differential": False, "made_up": 48, "per_language": True},
    "language": {"differential": True, "per_language": False},
    "regex": {"differential": False, "per_language": False},
}
