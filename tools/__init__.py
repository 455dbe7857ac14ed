"""The command line, the benchmarks and the build. Nothing else imports them."""
