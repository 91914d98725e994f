#!/usr/bin/env bash
# The image's own Python is too old for derive, and Gradescope's harness needs it as it is.
# So derive gets an environment of its own, with the Python and the libraries that the teacher has.
set -euo pipefail
cd "$(dirname "$0")"
if [ -d source ]; then cd source; fi

python3 -m pip --version || { apt-get update && apt-get install -y python3-pip; }
python3 -m pip install --target tools uv
tools/bin/uv venv --python "$(cat python-version)" venv
tools/bin/uv pip install --python venv/bin/python --compile-bytecode -r requirements.txt

# A key that cannot be used fails the build, before any student submits.
venv/bin/python -m derive grade assignment.toml
