"""The programs that the engines run, and the jobs that tell them what to do."""
