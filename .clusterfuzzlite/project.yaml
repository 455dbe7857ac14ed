language: c
# As in the Dockerfile. Without it, the targets would be run on Ubuntu 20.04.
base_os_version: ubuntu-24-04
