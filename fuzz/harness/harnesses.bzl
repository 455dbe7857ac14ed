"""The one list of harnesses. Bazel loads it, and fuzz/harness/job.py runs it as Python."""

# per_language: it lexes the job's language, and its inputs suit every other harness that does.
# differential: it runs both lexers and saves findings. The others run their namesake in conformance/checks, and abort.
HARNESSES = {
    "differential": {"differential": True, "per_language": True},
    "consistency": {"differential": False, "per_language": True},
    "vector": {"differential": False, "per_language": True},
    "language": {"differential": True, "per_language": False},
    "regex": {"differential": False, "per_language": False},
}
